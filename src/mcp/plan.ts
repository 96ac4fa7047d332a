import { resolve } from 'node:path';
import * as z from 'zod';
import { readPlanAt } from '../cli/read-plan.ts';
import { badInput } from '../core/problem.ts';
import { realPath } from '../git/layout.ts';
import { carryOut } from './commands.ts';
import { shortened } from './result.ts';
import { few } from './rows.ts';
import { tool } from './tool.ts';

/** Its command takes a plan that has been read already, which is the client's part. */
export const importPlanTool = tool({
  name: 'import-plan',
  description:
    'Queues the tasks of a backlog file or folder of the repository, such as a Markdown checklist, with their order. A second import adds only what is new.',
  input: z.object({ file: z.string(), tag: z.string().optional() }),
  async call({ file, tag }, call) {
    const path = realPath(resolve(file));
    // The server runs outside its client's sandbox, and must not read for it what that hides.
    if (![call.fleet.root, process.cwd()].some((top) => path.startsWith(`${realPath(top)}/`)))
      throw badInput(`${file} is outside the repository.\nCopy it in, or ask your user to import it.`);
    const { plan, notes } = await readPlanAt(path, tag);
    return {
      ...(await carryOut({ type: 'import-plan', plan }, call)),
      untrustedWorkerText: notes.length > 0 ? few('notes', notes, 5, (note) => shortened(note, 200)) : null,
    };
  },
});
