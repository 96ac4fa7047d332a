import { once as onceOn } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { define } from '../define.ts';
import { currentFleet } from '../fleet.ts';
import { once } from '../values.ts';

type Options = { after?: string; new?: boolean; follow: boolean };

const POLL_MS = 100;

export function registerEvents(program: Command): void {
  define(
    program,
    'events',
    "Prints the run's events as JSON lines, from its start, and goes on as they happen.",
    ['events', 'events --new', 'events --after sweep:412 --no-follow'],
  )
    .summary('Streams what happens as JSON lines.')
    .option('--after <cursor>', 'begin after the event with this cursor', once)
    .addOption(new Option('--new', 'begin with what happens next').conflicts('after'))
    .option('--no-follow', 'end after the last event so far')
    .addOption(new Option('--json').hideHelp())
    .action(events);
}

async function events({ after, new: onlyNew, follow }: Options): Promise<void> {
  const { followNews } = await import('../../storage/news.ts');
  const next = followNews(await currentFleet(), after);
  if (onlyNew) next();
  for (;;) {
    const lines = next().map((told) => `${JSON.stringify(told)}\n`);
    if (lines.length > 0 && !process.stdout.write(lines.join(''))) await onceOn(process.stdout, 'drain');
    if (!follow) return;
    await sleep(POLL_MS);
  }
}
