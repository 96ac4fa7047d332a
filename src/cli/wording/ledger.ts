import { oneLine } from '../../core/text.ts';
import { labelledFields } from '../../ledger/format.ts';
import type { Ledger } from '../../ledger/parse.ts';

export function ledgerText({ header, entries }: Ledger): string {
  const fields = labelledFields(header);
  return [
    ...Object.entries(fields).map(([name, value]) => `${name.padEnd(13)}${oneLine(value ?? '-')}`),
    '',
    entries.length === 1 ? '1 entry' : `${entries.length} entries`,
    ...entries.map(({ time, unit, text }) => `${time}  ${unit ?? '-'}  ${text}`),
  ].join('\n');
}
