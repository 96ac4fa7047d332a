import type { Commit, Files } from './script.ts';

/** The line of src/invoice.js that two units both change. */
export const invoice = (parameters: string, footer: string): Files => ({
  'src/invoice.js': `import { total } from './total.js';

export function invoice(${parameters}) {
  const rows = lines.map((line) => \`\${line.count} x \${line.name}\`);
  return [...rows, \`${footer}\`].join('\\n');
}
`,
});

export const total = (sum: string): Files => ({
  'src/total.js': `export function total(lines) {
  const sum = lines.reduce((sum, line) => sum + line.price * line.count, 0);
  return ${sum};
}
`,
});

export const readme = (more = ''): Files => ({ 'README.md': `# tally\n\nAdds up invoices.\n${more}` });

/** A test file that imports `name` from the source file `module`. */
export const test = (file: string, name: string, module: string, assertions: string[]): Files => ({
  [`test/${file}.test.js`]: `import assert from 'node:assert/strict';
import { ${name} } from '../src/${module}.js';

${assertions.map((assertion) => `assert.${assertion};\n`).join('')}`,
});

/** A function and its test, which a builder is to break together. */
export const quote = (body: string, expected: string): Files => ({
  'src/quote.js': `export const quote = (text) => '"' + ${body} + '"';\n`,
  ...test('quote', 'quote', 'quote', [`equal(quote('7" single'), '${expected}')`]),
});

export const QUOTE = quote(`text.replaceAll('"', '""')`, '"7"" single"');

export const CHECK = 'test/all.js';

/** The toy library that the demo's fleet works on, as it stands at the start. */
export const FIRST_COMMIT: Commit = {
  subject: 'Add up invoices',
  files: {
    'package.json': '{ "name": "tally", "private": true, "type": "module" }\n',
    ...readme(),
    ...total('sum'),
    ...invoice('lines', `Total: \${total(lines)}`),
    ...test('total', 'total', 'total', ['equal(total([{ price: 2, count: 3 }]), 6)']),
    ...QUOTE,
    [CHECK]: `import { readdirSync } from 'node:fs';

for (const file of readdirSync('test').filter((name) => name.endsWith('.test.js'))) {
  await import(\`./\${file}\`);
  console.log(\`ok \${file}\`);
}
`,
  },
};
