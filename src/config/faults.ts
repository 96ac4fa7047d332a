import { isAbsolute, normalize } from 'node:path';
import { closest } from 'fastest-levenshtein';
import * as z from 'zod';
import { type SavedConfig, userConfigSchema } from '../core/config.ts';
import { oneLine } from '../core/text.ts';
import { BUILT_IN_AGENTS } from '../core/words.ts';

type Path = (string | number)[];
export type Fault = { path: Path; message: string };

const KINDS: Record<string, string> = {
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
  string: 'text in quotes',
  number: 'a number, without quotes',
  int: 'a whole number',
  boolean: 'true or false',
};

/** A schema's complaint, in a person's words. */
export function faultOfIssue(issue: z.core.$ZodIssue): Fault {
  const path = issue.path.filter((step) => typeof step !== 'symbol');
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    if (key === 'maxPanes' && path.length === 0)
      return {
        path: [key],
        message:
          '"maxPanes" caps all your fleets, so it belongs in ~/.config/panefleet/config.json. For this one: panefleet wip',
      };
    return {
      path: [...path, key],
      message: `unknown key ${named([...path, key])}. Did you mean ${nearestKey(path, key)}?`,
    };
  }
  const expected = expectation(issue);
  if (!expected) return { path, message: `${named(path)} ${issue.message}.` };
  const given =
    issue.input === undefined ? 'it is missing' : `it is ${oneLine(JSON.stringify(issue.input), 60)}`;
  const lift = path[0] === 'limits' && path.length > 1 ? ' null lifts a limit.' : '';
  return { path, message: `${named(path)} must be ${expected}, but ${given}.${lift}` };
}

/** What the schema cannot see: names that lead nowhere, and paths that lead out. */
export function* faultsOfMeaning(config: SavedConfig): Generator<Fault> {
  const builtIn: readonly string[] = BUILT_IN_AGENTS;
  for (const [name, { use, command }] of Object.entries(config.agents)) {
    if (use || command || builtIn.includes(name)) continue;
    const path = ['agents', name];
    yield { path, message: `${named(path)} needs "use" (one of ${builtIn.join(', ')}) or "command".` };
  }
  const agents = [...new Set([...builtIn, ...Object.keys(config.agents)])];
  const uses: [Path, string | undefined][] = [
    [['builder'], config.builder],
    [['triager'], config.triager],
    [['planner'], config.planner],
    ...config.reviewers.map((name, index): [Path, string] => [['reviewers', index], name]),
  ];
  for (const [path, name] of uses) {
    if (name === undefined || agents.includes(name)) continue;
    const advice = `Did you mean "${nearest(name, agents)}"? Otherwise define it under "agents".`;
    yield { path, message: `${named(path)} names the unknown agent "${name}". ${advice}` };
  }
  for (const [index, file] of config.copy.entries()) {
    const [first = ''] = normalize(file).split('/');
    if (!isAbsolute(file) && !['..', '.', '~', '.git'].includes(first)) continue;
    const path = ['copy', index];
    yield {
      path,
      message: `${named(path)} is "${file}". Name a file or folder inside the checkout, from its root, such as ".env.test".`,
    };
  }
}

function expectation(issue: z.core.$ZodIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return KINDS[issue.expected] ?? issue.expected;
    case 'invalid_value':
      return `one of ${issue.values.map((value) => JSON.stringify(value)).join(', ')}`;
    case 'too_small':
      return issue.origin === 'number'
        ? `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`
        : 'filled in';
    case 'too_big':
      return `at most ${issue.maximum}`;
    default:
      return undefined;
  }
}

function named(path: Path): string {
  const steps = path.map((step, index) =>
    typeof step === 'number' ? `[${step}]` : `${index > 0 ? '.' : ''}${step}`,
  );
  return path.length === 0 ? 'the file' : `"${steps.join('')}"`;
}

const nearest = (word: string, known: string[]): string => closest(word.slice(0, 100), known);

function nearestKey(path: Path, key: string): string {
  const siblings = keysAt(path);
  // A right key in the wrong place is nearer than any spelling.
  const home = [[], ...keysAt([]).map((section) => [section])].find((place) => keysAt(place).includes(key));
  if (home) return home.length === 0 ? `"${key}" at the top level` : named([...home, key]);
  return `"${siblings.find((known) => known.toLowerCase() === key.toLowerCase()) ?? nearest(key, siblings)}"`;
}

function keysAt(path: Path, schema: z.core.$ZodType | undefined = userConfigSchema): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodObject) {
    if (step === undefined) return Object.keys(schema.shape);
    return step in schema.shape ? keysAt(rest, schema.shape[step]) : [];
  }
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional) {
    return keysAt(path, schema.unwrap());
  }
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(path, option));
  if (step === undefined) return [];
  if (schema instanceof z.ZodArray) return keysAt(rest, schema.element);
  return schema instanceof z.ZodRecord ? keysAt(rest, schema.valueType) : [];
}
