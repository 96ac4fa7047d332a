import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pin } from '../../core/pin.ts';
import { pathsIn, textOf } from '../../files/if-there.ts';
import { PRIVATE, replaceFile } from '../../files/replace.ts';
import { storeFile } from '../../storage/files.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import type { Told } from '../answers.ts';
import type { Requests } from '../requests.ts';

type Watch = Requests['observe'];

const outboxes = (paths: FleetPaths): string => join(paths.state, '.outboxes');

/** What an attempt's listener has yet to hear, in order. It is on the disk, since the spool is emptied into it. */
export function outboxOf(paths: FleetPaths, marker: string) {
  const folder = join(outboxes(paths), pin(marker));
  const fileOf = (number: number): string => join(folder, String(number));
  const numbers = (): number[] =>
    pathsIn(folder)
      .map((file) => Number(basename(file)))
      .filter(Boolean)
      .sort((a, b) => a - b);
  let last = numbers().at(-1) ?? 0;
  return {
    /** For a daemon that starts while no link is there to say what it should watch. */
    keepWatch: (watch: Watch): void => storeFile(join(folder, 'watch.json'), JSON.stringify(watch)),
    add(told: Told): number {
      // By the clock, so that the next daemon's numbers are higher than any that were heard and removed.
      last = Math.max(last + 1, Date.now() * 1000);
      const isWorkers = told.type === 'report' && told.id && told.report.kind !== 'hook';
      replaceFile(fileOf(last), JSON.stringify(told), {
        ...PRIVATE,
        flush: isWorkers ? 'folder' : undefined,
      });
      return last;
    },
    /** A power cut may have left one empty. */
    waiting: (): { number: number; told: Told }[] =>
      numbers().flatMap((number) => {
        const text = readFileSync(fileOf(number), 'utf8');
        return text.endsWith('}') ? { number, told: JSON.parse(text) } : [];
      }),
    heard: (number: number): void => rmSync(fileOf(number), { force: true }),
    remove: (): void => rmSync(folder, { recursive: true, force: true }),
  };
}

export const keptWatches = (paths: FleetPaths): Watch[] =>
  pathsIn(outboxes(paths)).flatMap((folder) => JSON.parse(textOf(join(folder, 'watch.json')) || '[]'));
