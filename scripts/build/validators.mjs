import Ajv from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { loadSource } from './source.mjs';

/**
 * An esbuild plugin that puts compiled code in place of the journal's schemas. Loading zod and parsing with it
 * would double the time that a journal takes to read.
 */
export async function validators() {
  const { SCHEMAS } = await loadSource('src/storage/line-schemas.ts');
  const code = { source: true, esm: true };
  const ajv = new Ajv({ code, discriminator: true, messages: false, strict: false, inlineRefs: false });
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    const { $schema, ...json } = schema.toJSONSchema({ io: 'input', target: 'draft-7', override: tagUnion });
    // Under `not`, no code is made to describe faults.
    ajv.addSchema({ not: { not: json } }, name);
  }
  const names = Object.keys(SCHEMAS);
  const contents = `${standalone(ajv, Object.fromEntries(names.map((name) => [name, name])))}
    const compiled = { ${names} };
    export const fits = (name, value) => compiled[name](value);`;
  return {
    name: 'validators',
    setup: (esbuild) => esbuild.onLoad({ filter: /storage[/\\]line-schemas\.ts$/ }, () => ({ contents })),
  };
}

/** So that the one member which the tag names is tried, and not each. */
function tagUnion({ zodSchema, jsonSchema }) {
  const propertyName = zodSchema.def.discriminator;
  if (propertyName) Object.assign(jsonSchema, { type: 'object', discriminator: { propertyName } });
}
