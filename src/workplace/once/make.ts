import { randomUUID } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { failed } from '../../core/problem.ts';
import { failureIn, type Ran } from '../../core/ran.ts';
import { matcher } from '../../git/globs.ts';
import { realPath } from '../../git/layout.ts';
import { someOf } from '../../git/naming.ts';
import { git, nulSeparated } from '../../git/run.ts';
import { fingerprintOf } from '../../git/setup-record.ts';
import { removeThrowaway } from '../../git/throwaway.ts';
import { filesMatching, untrackedTops } from '../../git/untracked.ts';
import type { Setting } from '../interface.ts';
import { runLines, shellLines } from '../lines.ts';
import { checkMarker, sparesOf, throwawayOf, type Yard } from '../places.ts';
import { openScratch } from '../scratch.ts';
import { type Asker, namedIn, type Recipe, Unshareable } from './recipe.ts';
import { handOut, isShelved, shelve } from './shelf.ts';

/**
 * Runs a line in a checkout of BASE that has the asker's inputs and nothing else of the asker's, so that no attempt
 * has a say in what another gets. Shelves its outputs, or returns the line that failed. Throws if they cannot be shared.
 */
export async function make(
  yard: Yard,
  recipe: Recipe,
  asker: Asker,
  setting: Setting,
): Promise<Ran | undefined> {
  const { paths } = yard;
  const { config, baseSha: sha } = setting;
  const name = `setup.${randomUUID().slice(0, 8)}`;
  const [cwd, spares] = [throwawayOf(paths, name), sparesOf(yard, 'scratch')];
  const env = Object.fromEntries(
    Object.entries(setting.env).map(([key, value]) => [key, value.replaceAll(asker.cwd, cwd)]),
  );
  const place = { run: asker.run, name, cwd, marker: checkMarker(paths, name) };
  const run = ({ line }: Recipe) =>
    runLines(
      paths,
      { ...place, slot: namedIn(line, asker.slot), lines: shellLines('setup', [line]) },
      { ...setting, env },
    );
  try {
    await openScratch(paths, name, sha, { ...setting, env });
    await layInputs(cwd, [...recipe.earlier, recipe]);
    for (const earlier of recipe.earlier) {
      if (isShelved(paths, earlier.key) && (await handOut(paths, earlier.key, cwd))) continue;
      const failure = failureIn(await run(earlier));
      if (failure) return failure;
    }
    const before = await differences(cwd);
    const [ran] = await run(recipe);
    if (ran?.outcome !== 'passed') return ran;
    const outputs = outputsAmong(before, await differences(cwd), recipe, cwd);
    await shelve(paths, { key: recipe.key, cwd, outputs, log: ran.log }, config.cacheGb);
    return undefined;
  } finally {
    await removeThrowaway(paths, cwd, spares);
  }
}

async function layInputs(cwd: string, recipes: Recipe[]): Promise<void> {
  const inputs = new Map(recipes.flatMap((recipe) => [...recipe.inputs]));
  const globs = recipes.flatMap((recipe) => recipe.globs);
  for (const path of await filesMatching(cwd, globs, []))
    if (!inputs.has(path)) rmSync(join(cwd, path), { recursive: true, force: true });
  for (const [path, { bytes, mode }] of inputs) {
    const file = join(cwd, path);
    if (!isWithin(realPath(dirname(file)), realPath(cwd)))
      throw failed(`BASE has a link above its input ${path}`);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { recursive: true, force: true });
    writeFileSync(file, bytes, { mode });
  }
}

type Differences = { untracked: Set<string>; modified: Map<string, string | null> };

async function differences(cwd: string): Promise<Differences> {
  const [tops, modified] = await Promise.all([
    untrackedTops(cwd),
    git(cwd, ['ls-files', '--modified', '-z']),
  ]);
  return {
    untracked: new Set(tops.map((top) => top.replace(/\/$/, ''))),
    modified: new Map(nulSeparated(modified).map((path) => [path, fingerprintOf(join(cwd, path))])),
  };
}

function outputsAmong(before: Differences, after: Differences, recipe: Recipe, cwd: string): string[] {
  const isOutput = matcher(recipe.outputs);
  const others: string[] = [];
  const within = (path: string, isNew: boolean): string[] => {
    if (isOutput(path)) return [path];
    if (!lstatSync(join(cwd, path)).isDirectory()) {
      if (isNew) others.push(path);
      return [];
    }
    return readdirSync(join(cwd, path)).flatMap((name) => within(join(path, name), isNew));
  };
  const outputs = [...after.untracked].flatMap((top) => within(top, !before.untracked.has(top)));
  const rewritten = [...after.modified].flatMap(([path, now]) =>
    before.modified.get(path) === now ? [] : path,
  );
  const lost = recipe.declared ? rewritten.filter((path) => isOutput(path)) : [...rewritten, ...others];
  if (lost.length > 0) throw new Unshareable(`it also writes ${someOf(lost)}`);
  if (recipe.declared && outputs.length === 0) throw new Unshareable('it makes none of its "outputs"');
  return outputs;
}
