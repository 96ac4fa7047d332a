import { appendFileSync, writeFileSync } from 'node:fs';
import { isUsualInstall } from '../../core/installs.ts';
import { failed, messageOf } from '../../core/problem.ts';
import type { CheckResult, Ran } from '../../core/ran.ts';
import { oneLine } from '../../core/text.ts';
import type { Setting } from '../interface.ts';
import { type Line, shellLines } from '../lines.ts';
import type { Yard } from '../places.ts';
import { NoRoom } from '../room.ts';
import { make } from './make.ts';
import { type Asker, hasRecipe, type Recipe, readRecipe, Unshareable } from './recipe.ts';
import { handOut, isShelved } from './shelf.ts';
import { followWrites } from './written.ts';

type Making = { ended: Promise<Ran | undefined>; signal: AbortSignal };

const makings = new Map<string, Making>();
/** Recipes that were tried and whose outputs cannot be shared. */
const unshareable = new Set<string>();
const said = new Set<string>();

/** The lines of `setup` for one checkout. Where outputs can be shared they are given instead; in any doubt the line runs. Call it before anything runs there. */
export async function setupLines(yard: Yard, asker: Asker, setting: Setting): Promise<Line[]> {
  const { config, signal } = setting;
  const earlier: Recipe[] = [];
  // What a usual install reads is known.
  const readsAnything = (line: string) => hasRecipe(line, config) && !isUsualInstall(line);
  const writes =
    config.cacheGb !== 0 && config.setup.some(readsAnything) ? await followWrites(asker.cwd) : null;

  function sharing(line: Line): Line {
    const { command } = line;
    let failedApart: Ran | undefined;
    async function instead(log: string): Promise<CheckResult | undefined> {
      const began = performance.now();
      await writes?.collect();
      const made = earlier.flatMap(({ outputs }) => outputs);
      const written =
        (readsAnything(command) && (await writes?.files(made, command === config.setup[0]))) || [];
      const recipe = await readRecipe(command, asker, { earlier: [...earlier], written }, setting);
      earlier.push(recipe);
      if (config.uncached.setup.includes(command)) return undefined;
      if (recipe.unsafe)
        throw failed(`${recipe.unsafe}. To have it run once, name its "inputs" and "outputs"`);
      writeFileSync(log, '[its outputs are made once for all checkouts]\n', { mode: 0o600 });
      const got = await obtain(yard, recipe, asker, setting);
      const ms = Math.round(performance.now() - began);
      if (typeof got === 'string') {
        await writes?.resume();
        const tail = `[the log of their making: ${got}]`;
        appendFileSync(log, `${tail}\n`);
        return { outcome: 'passed', exitCode: 0, ms, log, tail };
      }
      // In the asker's own checkout it may pass, and a failure there is plainly its own. But none waits out the limit twice.
      failedApart = got;
      return got?.outcome === 'timed-out' ? { ...got, ms } : undefined;
    }
    return {
      ...line,
      instead: (log) =>
        instead(log).catch((error) =>
          signal.aborted || error instanceof NoRoom
            ? Promise.reject(error)
            : explain(yard, command, messageOf(error)),
        ),
      onPass: () =>
        failedApart &&
        explain(
          yard,
          command,
          'it fails in a checkout of BASE that has only its "inputs" from here',
          failedApart.log,
        ),
    };
  }

  return shellLines('setup', config.setup).map((line) =>
    config.cacheGb !== 0 && hasRecipe(line.command, config) ? sharing(line) : line,
  );
}

/** The log of their making if the checkout now has the outputs, or the line that failed to make them. */
async function obtain(yard: Yard, recipe: Recipe, asker: Asker, setting: Setting) {
  const [{ paths }, { key }] = [yard, recipe];
  const tried = `${key} ${setting.config.cacheGb}`;
  // The second round is for outputs that turn out to be spoilt.
  for (let round = 0; round < 2 && !unshareable.has(tried); round++) {
    const failure =
      !isShelved(paths, key) &&
      (await once(key, setting.signal, () => make(yard, recipe, asker, setting)).catch((error) => {
        if (error instanceof Unshareable) unshareable.add(tried);
        throw error;
      }));
    const got = failure || (await handOut(paths, key, asker.cwd));
    if (got || isShelved(paths, key)) return got ?? undefined;
  }
  return undefined;
}

/** Those who come while it is being made wait for that. If its maker is called off, one of them takes over. */
async function once(key: string, signal: AbortSignal, start: () => Making['ended']) {
  for (;;) {
    signal.throwIfAborted();
    const making = makings.get(key) ?? { ended: start().finally(() => makings.delete(key)), signal };
    makings.set(key, making);
    try {
      return await (making.signal === signal ? making.ended : unlessAborted(making.ended, signal));
    } catch (error) {
      if (!making.signal.aborted) throw signal.aborted ? signal.reason : error;
    }
  }
}

const unlessAborted = <Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> =>
  new Promise((resolve, reject) => {
    signal.addEventListener('abort', reject, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', reject));
  });

function explain({ owner }: Yard, line: string, why: string, log?: string): undefined {
  const text = `the setup \`${oneLine(line, 120)}\` runs in every checkout, because ${oneLine(why, 300)}`;
  if (!said.has(text)) owner.note(log ? `${text} (log: ${log})` : text);
  said.add(text);
}
