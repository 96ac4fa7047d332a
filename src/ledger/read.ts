import { badInput } from '../core/problem.ts';
import { refuseUtf16, utf8Text } from '../files/utf8.ts';
import { readBytes, readPart, sizeOf } from './bytes.ts';
import { findHeader, type Header, parseHeader } from './header.ts';
import { type Ledger, parseLedger } from './parse.ts';

export const MOST_LEDGER_MEGABYTES = 64;
const OPENING_BYTES = 128 * 1024;

export const readLedger = (file: string): Ledger => parseLedger(utf8Text(ledgerBytes(file), file), file);

/** Reads only the opening of a long ledger, when the header lies well inside it. */
export function readHeader(file: string): Header {
  const opening = sizeOf(file) === null ? '' : readPart(file, 0, OPENING_BYTES).toString();
  const block = findHeader(opening);
  const isInside =
    block && Buffer.byteLength(opening.slice(0, block.start + block.text.length)) < OPENING_BYTES / 2;
  return parseHeader(
    isInside && !block.text.includes('\uFFFD') ? opening : utf8Text(ledgerBytes(file), file),
    file,
  );
}

export function ledgerBytes(file: string): Buffer {
  const bytes = readBytes(file, MOST_LEDGER_MEGABYTES);
  if (!bytes) throw badInput(`There is no ledger at ${file}. Check the path.`);
  refuseUtf16(bytes, file);
  return bytes;
}
