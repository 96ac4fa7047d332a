import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'unbash';
import { expect, test } from 'vitest';
import { asksForDashboard, withoutFolders } from '../src/cli/folder.ts';
import { ALL_LOADERS } from '../src/cli/loaders/all.ts';
import { buildProgram } from '../src/cli/program.ts';
import { readConfig } from '../src/config/read.ts';
import { configSchema } from '../src/core/config.ts';
import { ROOT } from './support/fresh-clone.ts';
import { blocksIn, examplesOn, PAGES, patternOf, readPage as read } from './support/manual.ts';
import { checkoutAt, scratch } from './support/repo.ts';

test.each(PAGES)('every link of %s leads somewhere', (page) => {
  const anchorsOf = (file) =>
    (read(file).match(/(?<=^#+ ).*/gm) ?? []).map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = (read(page).match(/(?<=\]\()(?!https?:)[^)\s]+(?=\))/g) ?? []).filter((link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('every config that the manual shows is valid', () => {
  const isConfig = (value) => Object.keys(value).some((key) => key in configSchema.shape);
  const shown = PAGES.flatMap(
    (page) => read(page).match(/(?<=```json(?: file=\S+)?\n)\{[^`]*(?=```)/g) ?? [],
  ).filter((text) => !text.includes('…') && isConfig(JSON.parse(text)));
  expect(shown.length).toBeGreaterThan(3);
  for (const text of shown) {
    const { dir, write } = checkoutAt(scratch());
    write({ 'panefleet.json': text });
    expect(() => readConfig(dir), text).not.toThrow();
  }
});

test('the table of config keys is made from the schema', async () => {
  const rows = (properties, prefix = '') =>
    Object.entries(properties).flatMap(([key, { description, default: usual, properties: inner }]) => {
      if (inner) return rows(inner, `${key}.`);
      const shown = usual === undefined ? '' : `\`${JSON.stringify(usual).replaceAll('","', '", "')}\``;
      return description ? `| \`${prefix}${key}\` | ${shown} | ${description} |` : [];
    });
  const table = [
    '| Key | Default | Meaning |',
    '|---|---|---|',
    ...rows(configSchema.toJSONSchema({ io: 'input' }).properties),
  ];
  const [written] = read('docs/configuration.md').split(/(?<=--update -->\n)/);
  await expect(`${written}\n${table.join('\n')}\n`).toMatchFileSnapshot('../docs/configuration.md');
});

test('every symptom of troubleshooting.md is worded as in the source', () => {
  const source = readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => read(`src/${file}`))
    .join('');
  const symptoms = read('docs/troubleshooting.md')
    .match(/^\| `.*? \|/gm)
    .flatMap((cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, words]) => words));
  expect(symptoms.length).toBeGreaterThan(20);
  expect(symptoms.filter((words) => !patternOf(words).test(source))).toEqual([]);
});

test('each page that shows shell commands is followed by a test', () => {
  const tests = read('test/e2e/manual.test.ts');
  // The package's tests run the README's, the reference is only parsed, and the benchmarks take an hour.
  const others = ['README.md', 'docs/commands.md', 'docs/performance.md'];
  const shown = PAGES.filter((page) => examplesOn(page).length > 0 && !others.includes(page));
  expect(shown.filter((page) => !tests.includes(`'${page}'`))).toEqual([]);
});

// The examples of commands.md are parsed where that page is made.
test.each(PAGES.filter((page) => page !== 'docs/commands.md'))('every command of %s parses', async (page) => {
  const text = read(page);
  const whole = blocksIn(text).flatMap(({ kind, body }) => (kind === 'sh' ? callsIn(parse(body)) : []));
  const inProse = [...text.replace(/^```.*?^```$/gms, '').matchAll(/`(panefleet\s[^`]+)`/g)].flatMap(
    ([, line]) => callsIn(parse(line.replace(/\s+/g, ' ').replace(/[[\]]/g, ''))),
  );
  const faults = [];
  for (const words of [...whole, ...inProse]) {
    const fault = await faultOf(words, { mayBeCutShort: inProse.includes(words) });
    if (fault) faults.push(`panefleet ${words.join(' ')}: ${fault}`);
  }
  expect(faults).toEqual([]);
});

/** The arguments of each `panefleet` in a parsed script, in pipes and substitutions too. */
function callsIn(node) {
  if (!node || typeof node !== 'object') return [];
  const own = node.name?.value === 'panefleet' ? [node.suffix.map(({ value }) => value)] : [];
  return [...own, ...Object.values(node.toJSON?.() ?? node).flatMap(callsIn)];
}

/** Prose may name a command with no arguments, or with a capital word in place of one. */
async function faultOf(args, { mayBeCutShort }) {
  const { words } = withoutFolders(args);
  if (asksForDashboard(args) || words.includes('--help')) return null;
  const program = await buildProgram(ALL_LOADERS, words[0]);
  const disarm = (command) => {
    command.configureOutput({ outputError() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
    command.commands.forEach(disarm);
  };
  disarm(program);
  const { code, message } = await program.parseAsync(words, { from: 'user' }).catch((error) => error);
  const isCutShort = /missing|optionMissing|help/i.test(code) || /'[A-Z]+'/.test(message);
  return code && !(mayBeCutShort && isCutShort) ? message : null;
}
