import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import type * as z from 'zod';

/** Arguments are checked by the whole schema, and a model is shown only what helps it. */
export function leanSchema(input: z.ZodObject): StandardSchemaWithJSON<Record<string, unknown>> {
  // A misspelt option that was dropped in silence would start other work than was meant.
  const strict = input.strict();
  const shown = () => {
    const { $schema: _, ...schema } = strict.toJSONSchema({
      io: 'input',
      override({ jsonSchema }) {
        for (const key of ['pattern', 'additionalProperties', 'default'] as const) delete jsonSchema[key];
        for (const key of ['minimum', 'maximum'] as const)
          if (Math.abs(jsonSchema[key] ?? 0) === Number.MAX_SAFE_INTEGER) delete jsonSchema[key];
      },
    });
    return schema;
  };
  return { '~standard': { ...strict['~standard'], jsonSchema: { input: shown, output: shown } } };
}
