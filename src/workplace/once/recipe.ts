import { existsSync, realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import {
  INSTALL_INPUTS,
  INSTALL_OUTPUTS,
  INSTALL_VARIABLES,
  isUsualInstall,
  whyNotShared,
  workspacePrograms,
} from '../../core/installs.ts';
import { isWithin } from '../../core/paths.ts';
import { pin } from '../../core/pin.ts';
import { failed } from '../../core/problem.ts';
import { wordsOf } from '../../core/tests/judges.ts';
import type { Env } from '../../core/words.ts';
import { findProgram } from '../../files/find-program.ts';
import { textOf } from '../../files/if-there.ts';
import { matcher } from '../../git/globs.ts';
import { isFolder } from '../../git/layout.ts';
import { git } from '../../git/run.ts';
import { filesMatching } from '../../git/untracked.ts';
import { userFolders } from '../../sandbox/home.ts';
import type { Setting } from '../interface.ts';

type Input = { bytes: Buffer; mode: number };

/** All that a line's outputs are made from. Two with the same `key` make the same. */
export type Recipe = {
  line: string;
  key: string;
  /** The globs that its inputs were found by. */
  globs: string[];
  inputs: Map<string, Input>;
  outputs: string[];
  /** The person has said what it needs and makes, so nothing else that it does counts. */
  declared: boolean;
  /** Why it has to run in every checkout all the same. */
  unsafe: string | null;
  /** The recipes of the lines before it, whose outputs it may use. */
  earlier: Recipe[];
};

/** A line was tried, and what it makes cannot be given to another checkout. */
export class Unshareable extends Error {}

/** The checkout that asks for outputs, its run, and the variables of its slot. */
export type Asker = { run: string; cwd: string; slot: Env };

/** What a line says of a slot is part of its recipe. It gets no more of one, since its outputs go to other slots. */
export const namedIn = (line: string, env: Env): Env => {
  const names = [...line.matchAll(/\$\{?(\w+)/g)].map(([, name]) => name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => name !== 'PWD' && names.includes(name)));
};

export const hasRecipe = (line: string, { shared }: Setting['config']): boolean =>
  isUsualInstall(line) || shared.some(({ run }) => run === line);

/** As the checkout stands now. `written` are the files that the lines before it wrote there. */
export async function readRecipe(
  line: string,
  { cwd, slot }: Asker,
  { earlier, written }: { earlier: Recipe[]; written: string[] },
  { config, env }: Setting,
): Promise<Recipe> {
  const entry = config.shared.find(({ run }) => run === line);
  const isInstall = isUsualInstall(line);
  const folder = config.folder ?? '';
  const inFolder = (names: string[]) =>
    names.map((name) => (name.startsWith('/') ? name : join(folder, name)));
  const here = (names: string[]) => (isInstall ? [...new Set([...names, ...inFolder(names)])] : []);
  const outputs = [...(entry?.outputs ?? []).map(plain), ...here(INSTALL_OUTPUTS)];
  const globs = [
    ...(entry?.inputs ?? []).map(plain),
    ...(isInstall ? here(INSTALL_INPUTS) : filesAmong(inFolder(wordsOf(line)), cwd)),
    ...written,
  ];
  const made = ['**/node_modules', ...[{ outputs }, ...earlier].flatMap((each) => each.outputs)];
  let inputs = await readInputs(cwd, globs, made);
  if (entry) requireSeen(entry.inputs.map(plain), [...inputs.keys()], cwd, made);
  if (entry) await requireNoDetour(entry.inputs.map(plain), cwd);
  const texts = new Map(isInstall ? [...inputs].map(([path, { bytes }]) => [path, bytes.toString()]) : []);
  const programs = filesAmong(workspacePrograms(texts), cwd);
  globs.push(...programs);
  if (programs.length > 0) inputs = await readInputs(cwd, globs, made);

  const files = [...inputs].map(([path, { bytes, mode }]) => [path, mode & 0o100, pin(bytes)]);
  const key = pin(
    JSON.stringify([
      line,
      folder,
      outputs,
      !entry,
      files,
      machineFor(line, cwd, { ...env, ...slot }),
      earlier.at(-1)?.key,
    ]),
  );
  const unsafe = entry ? null : whyNotShared(line, texts, folder);
  return { line, key: key.slice(0, 32), globs, inputs, outputs, declared: Boolean(entry), unsafe, earlier };
}

const plain = (glob: string): string => normalize(glob).replace(/\/$/, '');

const filesAmong = (words: string[], cwd: string): string[] =>
  words
    .map(plain)
    .filter(
      (word) =>
        !/^(\/|\.\.\/|\.git$)/.test(word) &&
        existsSync(join(cwd, word)) &&
        statSync(join(cwd, word)).isFile(),
    );

/** A misspelt input would keep stale outputs for ever. One of several may be a file that is yet to come. */
function requireSeen(globs: string[], found: string[], cwd: string, made: string[]): void {
  const unseen = globs.filter((glob) => !found.some(matcher([glob])) && !matcher(made)(glob));
  const hidden = unseen.find((glob) => existsSync(join(cwd, glob)));
  if (hidden) throw failed(`its input ${hidden} has no file that is the checkout's own`);
  if (unseen.length > 0 && unseen.length === globs.length) throw failed('no file matches its "inputs"');
}

/** Git lists nothing beyond a submodule or a link, so a change there would go unseen. */
async function requireNoDetour(globs: string[], cwd: string): Promise<void> {
  const patterns = globs
    .map((glob) => glob.replace(/[^/]*\{.*/, '**').split('/'))
    .filter((steps) => steps.length > 1 || steps[0] === '**');
  if (patterns.length === 0) return;
  const leadsInto = (path: string) =>
    patterns.some((steps) => {
      const above = steps.slice(0, path.split('/').length);
      const deep = above.indexOf('**');
      return deep >= 0
        ? matcher([above.slice(0, deep + 1).join('/')])(path)
        : steps.length > above.length && matcher([above.join('/')])(path);
    });
  const listing = await git(cwd, ['ls-files', '--stage', '-z']);
  for (const [, path = ''] of listing.matchAll(/(?:^|\0)1[26]0000 \w+ \d\t([^\0]+)/g))
    if (isFolder(join(cwd, path)) && leadsInto(path))
      throw failed(`its inputs may lie in ${path}, which is a submodule or a link`);
}

async function readInputs(cwd: string, globs: string[], except: string[]): Promise<Map<string, Input>> {
  const inputs = new Map<string, Input>();
  const top = realpathSync(cwd);
  for (const path of await filesMatching(cwd, globs, except)) {
    if (!existsSync(join(cwd, path))) continue;
    const file = realpathSync(join(cwd, path));
    const found = statSync(file);
    // We read outside the sandbox, which may hide what a link leads to.
    if (!isWithin(file, top) || !found.isFile()) throw failed(`its input ${path} is no file of the checkout`);
    inputs.set(path, { bytes: await readFile(file), mode: found.mode & 0o777 });
  }
  return inputs;
}

/** The programs that it names, the variables that it names, and for Node's tools their settings. */
function machineFor(line: string, cwd: string, env: Env): unknown {
  const isNode = /\b(node|npm|npx|pnpm|yarn|bun)\b/.test(line);
  const programs = [...wordsOf(line), ...(isNode ? ['node'] : [])].flatMap((word) => {
    const found = !word.includes('/') && findProgram(word, env.PATH, cwd);
    if (!found || isWithin(found, cwd)) return [];
    return [realpathSync(found), statSync(found).ctimeMs];
  });
  const named = namedIn(line, env);
  const variables = Object.entries(env)
    .filter(([name]) => name in named || (isNode && INSTALL_VARIABLES.test(name)))
    .map(([name, value]) => `${name}=${value.replaceAll(cwd, '.')}`)
    .sort();
  // Outputs may hold the path of the folder that all checkouts lie in.
  return [
    process.platform,
    process.arch,
    join(cwd, '../..'),
    programs,
    variables,
    isNode && textOf(userFolders(env).npmrc),
  ];
}
