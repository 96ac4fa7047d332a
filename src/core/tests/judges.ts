// Which files judge the work, and which parts of them.

/** A `test` and a `runner` decide what the checks say. The `other` kinds only have to be seen by a reviewer. */
export type Judge = 'test' | 'runner' | 'other';

/** A runner finds these by itself, so adding one changes what the tests do. */
const RUNNER_SETTINGS =
  /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|sitecustomize\.py|\.npmrc|bunfig\.toml|\.mocharc\.\w+|(jest|vitest|ava|playwright)\.(config|setup|workspace)\.\w+|\.cargo\/config(\.toml)?)$/;
const RUNNER_SCRIPTS = /(^|\/)((GNU)?[Mm]akefile|[Jj]ustfile|tox\.ini|noxfile\.py)$/;
const OTHERS =
  /^\.(ci|circleci|buildkite|husky|github\/(workflows|actions))\/|(^|\/)(\.gitlab-ci\.yml|\.travis\.yml|Jenkinsfile|azure-pipelines\.yml|package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|CMakeLists\.txt|biome\.jsonc?|tsconfig[\w.]*\.json|panefleet\.json|\.gitattributes|\.eslintrc[\w.]*|\.?ruff\.toml|(vite|eslint|babel)\.config\.\w+)$/;
const INTERPRETERS = /^(.*\/)?((ba|z|da)?sh|node|tsx|bun|deno|python[\d.]*|ruby|perl|php|source|\.)$/;

export const isRunnerSetting = (path: string): boolean => RUNNER_SETTINGS.test(path);

export function judgeOf(
  path: string,
  isTest: (path: string) => boolean,
  programs: Set<string>,
): Judge | null {
  if (RUNNER_SETTINGS.test(path)) return 'runner';
  // A shell script may call any of them.
  if (RUNNER_SCRIPTS.test(path))
    return [...programs].some((name) => /^(g?make|just|tox|nox)$|\/|\.sh$/.test(name)) ? 'runner' : 'other';
  if (isTest(path)) return 'test';
  if (programs.has(path)) return 'runner';
  return OTHERS.test(path) ? 'other' : null;
}

export const wordsOf = (text: string): string[] => text.split(/[\s"'`;&|(){},=]+/).filter(Boolean);

/** The files that shell lines run, as opposed to those that they only look at. */
export function programsIn(lines: string[]): Set<string> {
  const programs = lines
    .flatMap((line) => line.split(/[;&|()\n]+/))
    .flatMap((command) => {
      const words = command.replace(/["']/g, '').trim().split(/\s+/);
      const start = words.findIndex((word) => !/^(\w+=|!$|(exec|env|time|then|do)$)/.test(word));
      const operand = (place: number) => words.slice(place + 1).find((word) => !/^(-|run$)/.test(word)) ?? [];
      return [
        words[start] ?? '',
        ...words.flatMap((word, place) => (INTERPRETERS.test(word) ? operand(place) : [])),
        ...words.filter((word) => /^(g?make|just|tox|nox)$/.test(word)),
      ];
    });
  return new Set(programs.map((program) => program.replace(/^\.\//, '')));
}

/** A file that holds tests, or the means to run them, beside other things. */
export type Part = { judge: Judge; of(text: string): string; restore(head: string, base: string): string };

/** `lines` are those of setup and the checks. */
export function partOf(path: string, lines: string[]): Part | undefined {
  if (/(^|\/)package\.json$/.test(path)) return packagePart(lines);
  if (/(^|\/)(pyproject\.toml|setup\.cfg)$/.test(path))
    return passages('runner', /^\[tool[.:]pytest[\w.]*\].*(?:\r?\n(?!\[).*)*/gm);
  return path.endsWith('.rs')
    ? passages('test', /^#\[cfg\(test\)\]\s+(?:pub )?mod \w+(?:;|\s*\{[\s\S]*?^\})/gm)
    : undefined;
}

function passages(judge: Judge, pattern: RegExp): Part {
  const of = (text: string) => (text.match(pattern) ?? []).join('\n').trim();
  return { judge, of, restore: (head, base) => `${head.replace(pattern, '')}\n${of(base)}\n` };
}

type Package = { scripts?: Record<string, string> } & Record<string, unknown>;

const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc'];

function packagePart(lines: string[]): Part {
  const settings = (json: Package) => Object.fromEntries(RUNNER_KEYS.map((key) => [key, json[key]]));
  return {
    judge: 'runner',
    of: (text) => JSON.stringify({ ...settings(readPackage(text)), ...scriptsRun(text, lines) }),
    restore(head, base) {
      const ours = readPackage(head);
      const replaced = scriptsRun(head, lines);
      const kept = Object.entries(ours.scripts ?? {}).filter(([name]) => !(name in replaced));
      const scripts = { ...Object.fromEntries(kept), ...scriptsRun(base, lines) };
      return JSON.stringify({ ...ours, ...settings(readPackage(base)), scripts }, null, 2);
    },
  };
}

/** The scripts of a package.json that these lines come to run, one through another too. */
export function scriptsRun(text: string, lines: string[]): Record<string, string> {
  const scripts = new Map(Object.entries(readPackage(text).scripts ?? {}));
  const run = new Map<string, string>();
  const words = new Set(lines.flatMap(wordsOf));
  for (const word of words) {
    for (const name of [word, `pre${word}`, `post${word}`].filter((each) => scripts.has(each))) {
      run.set(name, String(scripts.get(name)));
      for (const next of wordsOf(String(scripts.get(name)))) words.add(next);
    }
  }
  return Object.fromEntries([...run].sort());
}

export function readPackage(text: string): Package {
  try {
    return { ...JSON.parse(text.trimStart()) };
  } catch {
    return {};
  }
}
