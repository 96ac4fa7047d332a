import { realpathSync, writeFileSync } from 'node:fs';
import { badInput } from '../core/problem.ts';
import type { Cap } from '../core/records.ts';
import { replaceFile } from '../files/replace.ts';
import { formatHeader, lineEndingOf } from './format.ts';
import { findHeader, type Header, requireHeader } from './header.ts';
import { ledgerBytes } from './read.ts';
import { withCap } from './with-cap.ts';

/** Rewrites the cap in a ledger's header, or writes one in. A ledger with no header gets `fallback` on top. */
export function writeCap(file: string, cap: Cap, fallback?: Header): void {
  const bytes = ledgerBytes(file);
  const ledger = bytes.toString();
  if (fallback && !findHeader(ledger)) {
    const top = formatHeader({ ...fallback, wip: cap }) + lineEndingOf(ledger).repeat(2);
    rewrite(file, Buffer.from(top), bytes);
    return;
  }
  const { start, text } = requireHeader(ledger, file);
  const opening = ledger.slice(0, start + text.length);
  const before = Buffer.from(opening);
  if (!before.equals(bytes.subarray(0, before.length))) {
    throw badInput(
      `The header of ${file} is not UTF-8, and rewriting it would damage it. Save the file as UTF-8.`,
    );
  }
  const rewritten = withCap(ledger, cap, file);
  const after = Buffer.from(rewritten.slice(0, rewritten.length - (ledger.length - opening.length)));
  if (after.equals(before)) return;
  // Overwriting keeps the file that a `tail -f` has open.
  if (after.length === before.length) writeFileSync(file, after, { flag: 'r+' });
  else rewrite(file, after, bytes.subarray(before.length));
}

/** A symbolic link stays one. */
const rewrite = (file: string, ...parts: Buffer[]): void =>
  replaceFile(realpathSync(file), Buffer.concat(parts), { flush: 'file' });
