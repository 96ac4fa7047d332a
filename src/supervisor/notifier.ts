import { join } from 'node:path';
import { isWellKnown } from '../agents/credentials.ts';
import { paneEnvironment } from '../agents/environment.ts';
import { runCheck } from '../checks/run.ts';
import type { FleetView } from '../core/view/types.ts';
import { logTrouble } from '../storage/log.ts';
import type { Services } from './context.ts';

const LIMIT_MS = 30_000;

/** Runs the config's `notify` line when something comes to need a person, and when the run ends. */
export function startNotifier({ paths, settings }: Services) {
  const line = () => (settings.hasConfig() ? settings.config().notify : undefined);
  let told = new Set<string>();
  let sending = Promise.resolve();

  /** What is said goes in the environment, so that it stays text. */
  async function notify(said: Record<string, string>): Promise<void> {
    // The line is the person's own, and may well need the address of a webhook.
    const env = settings.env();
    const own = Object.keys(env).filter((name) => !isWellKnown(name));
    const result = await runCheck(
      { argv: ['/bin/sh', '-c', line() ?? ':'], log: join(paths.state, '.notify.log') },
      {
        cwd: paths.home,
        env: { ...paneEnvironment(env, [...settings.config().passEnv, ...own]), ...said },
        marker: `${paths.name}-notify`,
        limitMs: LIMIT_MS,
        privateLog: true,
      },
    );
    if (result.outcome !== 'passed') logTrouble('notify', `${result.outcome}: ${result.tail}`);
  }

  return {
    wants: (): boolean => line() !== undefined,
    /** What waited before this supervisor started has been told already. */
    skip(view: FleetView | null): void {
      told = new Set(view ? newsIn(view).map(({ key }) => key) : []);
    },
    see(view: FleetView): void {
      const news = newsIn(view);
      for (const { key, event, unit, text } of news) {
        if (told.has(key) || !line()) continue;
        const said = {
          PANEFLEET_RUN: view.run.id,
          PANEFLEET_EVENT: event,
          PANEFLEET_UNIT: unit ?? '',
          PANEFLEET_MESSAGE: text,
        };
        sending = sending.then(() => notify(said)).catch((error) => logTrouble('notify', error));
      }
      told = new Set(news.map(({ key }) => key));
    },
  };
}

function newsIn({ attention, run, units }: FleetView) {
  const isUnchecked = (id: string) => units.some((unit) => unit.id === id && unit.unchecked);
  const needs = attention.map(({ key, kind, unit, text }) => ({
    key,
    event: kind as string,
    unit,
    text: unit
      ? `${unit}: ${text}${['approval', 'merge'].includes(kind) && isUnchecked(unit) ? ' (unchecked)' : ''}`
      : text,
  }));
  return run.outcome
    ? [
        ...needs,
        { key: 'outcome', event: 'outcome', unit: null, text: `Run ${run.id} ended ${run.outcome}.` },
      ]
    : needs;
}
