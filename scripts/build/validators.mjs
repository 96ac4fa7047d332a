import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import Ajv from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { loadSource, root } from './source.mjs';

/**
 * An esbuild plugin that puts compiled code in place of the journal's schemas. Loading zod and parsing with it
 * would double the time that a journal takes to read.
 */
export async function validators() {
  const { SCHEMAS } = await loadSource('src/storage/line-schemas.ts');
  const code = { source: true, esm: true };
  const ajv = new Ajv({ code, discriminator: true, messages: false, strict: false, inlineRefs: false });
  // A function for each event: V8 neither optimises one as large as their union, nor compiles only a part of it.
  const { event, ...lines } = SCHEMAS;
  const parts = [
    ...Object.entries(lines),
    ...event.options.map((schema) => [schema.shape.type.value, schema]),
  ];
  for (const [place, [, schema]] of parts.entries()) {
    const { $schema, ...json } = schema.toJSONSchema({ io: 'input', target: 'draft-7', override: tagUnion });
    // Under `not`, no code is made to describe faults.
    ajv.addSchema({ not: { not: json } }, `fits${place}`);
  }
  const exported = Object.fromEntries(parts.map((_, place) => [`fits${place}`, `fits${place}`]));
  const table = (from, to) => parts.map(([name], place) => `['${name}', fits${place}]`).slice(from, to);
  const contents = `${standalone(ajv, exported)}
    export const RULES_SUM = ${rulesSum()};
    const lines = new Map([${table(0, Object.keys(lines).length)}]);
    const events = new Map([${table(Object.keys(lines).length)}]);
    export const fits = (name, value) => (lines.get(name) ?? events.get(value?.type))?.(value) ?? false;`;
  return {
    name: 'validators',
    setup: (esbuild) => esbuild.onLoad({ filter: /storage[/\\]line-schemas\.ts$/ }, () => ({ contents })),
  };
}

/** Of all that shapes a snapshot. */
function rulesSum() {
  const core = readdirSync(join(root, 'src/core'), { recursive: true }).map((name) => `core/${name}`);
  return [...core.filter((name) => name.endsWith('.ts')).sort(), 'supervisor/store.ts'].reduce(
    (sum, name) => crc32(readFileSync(join(root, 'src', name)), sum),
    0,
  );
}

/** So that the one member which the tag names is tried, and not each. */
function tagUnion({ zodSchema, jsonSchema }) {
  const propertyName = zodSchema.def.discriminator;
  if (propertyName) Object.assign(jsonSchema, { type: 'object', discriminator: { propertyName } });
}
