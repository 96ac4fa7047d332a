import { InvalidArgumentError } from 'commander';
import { repeated } from './define.ts';

// Parsers of arguments. A bad one is refused here, before a supervisor and a run are started for it.

export function wholeNumber(value: string): number {
  if (/^\d{1,9}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a whole number, 0 or more.');
}

export function seconds(value: string): number {
  if (/^\d*\.?\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a number of seconds.');
}

export function text(value: string): string {
  if (/\S/.test(value)) return value;
  throw new InvalidArgumentError('It must not be empty.');
}

/** For an option that takes one value, where a second would silently win. */
export function once(value: string, earlier?: string): string {
  if (earlier === undefined) return text(value);
  throw new InvalidArgumentError(`It is given twice, and "${earlier}" came first. Give it once.`);
}

export const texts = (value: string, earlier?: string[]): string[] => repeated(text(value), earlier);
