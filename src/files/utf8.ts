import { isUtf8 } from 'node:buffer';
import { badInput } from '../core/problem.ts';

/** The text of a file that a person saved, without its byte-order mark. */
export function utf8Text(bytes: Buffer, name: string): string {
  requireUtf8(bytes, name);
  return new TextDecoder().decode(bytes);
}

export function requireUtf8(bytes: Buffer, name: string): void {
  refuseUtf16(bytes, name);
  if (!isUtf8(bytes)) throw notUtf8(name, 'Windows-1252 or a like encoding');
}

/** It begins with its byte-order mark, or else every other byte is a zero. */
export function refuseUtf16(bytes: Buffer, name: string): void {
  if (/^(fffe|feff|((?!00)..00){2}|(00(?!00)..){2})/.test(bytes.toString('hex', 0, 4)))
    throw notUtf8(name, 'UTF-16');
}

const notUtf8 = (name: string, looks: string): Error =>
  badInput(`${name} is not UTF-8 text: it looks like ${looks}. Save it as UTF-8.`);
