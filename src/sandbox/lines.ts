import { appendFileSync } from 'node:fs';
import type { Ran } from '../core/ran.ts';
import { explainFailure } from '../core/sandbox/explain.ts';
import type { Adjustments } from '../core/sandbox/settings.ts';
import { plainText } from '../core/text.ts';
import type { Env } from '../core/words.ts';
import { textOf } from '../files/if-there.ts';
import type { FleetPaths } from '../storage/paths.ts';
import { userFolders } from './home.ts';
import { rulesFor } from './policy.ts';
import { sandboxProgram, wrap } from './wrap.ts';

const READ_BACK = 64 * 1024;

/** The sandbox of `setup` and `checks` in one checkout. Its network is the machine's. With nothing `asked`, there is none. */
export function linesSandbox(paths: FleetPaths, checkout: string, asked: Adjustments | undefined, env: Env) {
  if (!asked) return { around: (argv: string[]) => argv, explain: (ran: Ran) => ran };
  const rules = rulesFor(paths, { checkout, commits: false, fetches: true, write: [], read: [] }, asked, env);
  const program = sandboxProgram(env) ?? 'bwrap';
  return {
    /** A service that one line starts is there for the next. */
    around: (argv: string[]) => wrap({ rules, hosts: null }, argv, program, { lingers: true }),
    /** Ends the output of a line that the sandbox made fail with what to do about it. */
    explain(ran: Ran): Ran {
      if (ran.outcome === 'passed') return ran;
      const why = explainFailure(plainText(textOf(ran.log).slice(-READ_BACK)), rules, userFolders(env).home);
      if (!why) return ran;
      // A summary of the output takes its last error, whole.
      const note = `\nError: ${why}`;
      appendFileSync(ran.log, `${note}\n`);
      return { ...ran, tail: ran.tail + note };
    },
  };
}
