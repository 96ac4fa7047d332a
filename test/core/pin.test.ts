import { expect, test } from 'vitest';
import { pin, pinTask } from '../../src/core/pin.ts';

test('a pin is the SHA-256 of the bytes', () => {
  expect(pin('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
  expect(pin(Buffer.from('é'))).toBe(pin('é'));
});

test('moving text between the prompt and the criteria changes the pin', () => {
  expect(new Set([pinTask('a', ['b', 'c']), pinTask('a', ['bc']), pinTask('ab', ['c'])]).size).toBe(3);
});
