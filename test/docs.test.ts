import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '../src/config/read.ts';
import { configSchema } from '../src/core/config.ts';
import { ROOT } from './support/fresh-clone.ts';
import { readPage as read } from './support/manual.ts';
import { checkoutAt, scratch } from './support/repo.ts';

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
].filter((page) => page.endsWith('.md'));

test.each(pages)('every link of %s leads somewhere', (page) => {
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
  const shown = pages
    .flatMap((page) => read(page).match(/(?<=```json\n)\{[^`]*(?=```)/g) ?? [])
    .filter((text) => !text.includes('…') && isConfig(JSON.parse(text)));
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
