import { mkdir, open, rename, writeFile } from 'node:fs/promises';
import { pin } from '../../core/pin.ts';
import { promptFile } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';

const AT_ONCE = 32;

/** As `storePrompt`, for a whole backlog: a thousand syncs in a row would leave the panes unwatched. */
export async function storePrompts(paths: FleetPaths, prompts: string[]): Promise<void> {
  await mkdir(paths.prompts, { recursive: true, mode: 0o700 });
  for (let from = 0; from < prompts.length; from += AT_ONCE) {
    await Promise.all(prompts.slice(from, from + AT_ONCE).map((prompt) => store(paths, prompt)));
  }
  const folder = await open(paths.prompts, 'r');
  await folder.sync().finally(() => folder.close());
}

async function store(paths: FleetPaths, prompt: string): Promise<void> {
  const file = promptFile(paths, pin(prompt));
  await writeFile(`${file}.tmp`, prompt, { mode: 0o600, flush: true });
  await rename(`${file}.tmp`, file);
}
