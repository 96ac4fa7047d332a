import { badInput } from '../problem.ts';
import { oneLine } from '../text.ts';

/** Run and unit ids become parts of branch names and paths. */
export function requireId(kind: 'run' | 'unit' | 'mission', id: string): void {
  if (/^\w[\w.-]{0,63}$/.test(id) && !/\.\.|\.$|\.lock$/.test(id)) return;
  throw badInput(
    `"${oneLine(id, 80)}" cannot be a ${kind} id.\n` +
      'Use at most 64 letters, digits, ".", "_" and "-": no "." or "-" first, no "..", and no "." or ".lock" last.',
  );
}
