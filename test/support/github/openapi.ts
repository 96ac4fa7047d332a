import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';

const file = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json');
const description = JSON.parse(readFileSync(file, 'utf8'));
const options = { strict: false, validateSchema: false, inlineRefs: false, code: { optimize: false } };
const exact = addFormats(new Ajv({ ...options, logger: false }));
const coercing = addFormats(new Ajv({ ...options, logger: false, coerceTypes: true }));
const validators = new Map();

/** One operation of GitHub's published description, such as `GET /user`. Only what is used gets compiled. */
export function operation(route) {
  const [method, path] = route.split(' ');
  const { parameters = [], requestBody, responses } = description.paths[path][method.toLowerCase()];
  const schemaOf = (part) => resolve(part)?.content?.['application/json']?.schema;
  const properties = Object.fromEntries(parameters.map(resolve).map(({ name, schema }) => [name, schema]));
  const parameterSchema = { type: 'object', properties, additionalProperties: false };
  // The description leaves out most errors that an operation can give; they share one form.
  const replySchema = (status) =>
    schemaOf(responses[status]) ??
    (status >= 400 ? description.components.schemas['basic-error'] : undefined);

  return {
    requestErrors: (given, body) => [
      ...errors(coercing, `${route} parameters`, parameterSchema, given),
      ...(requestBody
        ? errors(exact, `${route} body`, { ...schemaOf(requestBody), additionalProperties: false }, body)
        : []),
    ],
    /** The reply with every required field that the mock has no opinion on filled in. */
    complete: (status, body) => filled(replySchema(status), body),
    replyErrors: (status, body) =>
      replySchema(status)
        ? errors(exact, `${route} ${status}`, replySchema(status), body)
        : [`${route} has no reply ${status}`],
  };
}

function errors(ajv, name, schema, value) {
  if (!validators.has(name)) validators.set(name, ajv.compile(jsonSchema(ajv, schema)));
  const validate = validators.get(name);
  return validate(value) ? [] : [`${name}: ${JSON.stringify(validate.errors)}`];
}

const resolve = (part) =>
  part?.$ref
    ? resolve(
        part.$ref
          .split('/')
          .slice(1)
          .reduce((parent, key) => parent[key], description),
      )
    : part;

/** OpenAPI 3.0 differs from JSON Schema in `nullable`. */
function jsonSchema(ajv, schema) {
  if (Array.isArray(schema)) return schema.map((each) => jsonSchema(ajv, each));
  if (!schema || typeof schema !== 'object') return schema;
  if (schema.$ref) {
    const name = schema.$ref.slice(2).replaceAll('/', '.');
    if (!ajv.schemas[name]) ajv.addSchema(jsonSchema(ajv, resolve(schema)), name);
    return { $ref: name };
  }
  const { nullable, example: _example, ...rest } = schema;
  const plain = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, jsonSchema(ajv, value)]));
  return nullable ? { anyOf: [{ type: 'null' }, plain] } : plain;
}

const BLANKS = { integer: 0, number: 0, boolean: false, array: [], object: {} };
const FORMATS = { uri: 'http://127.0.0.1/', 'date-time': '2027-01-01T00:00:00Z', email: 'a@example.com' };

function filled(reference, given) {
  const schema = resolve(reference);
  if (!schema || given === null) return given;
  if (given === undefined && schema.nullable) return null;
  // Which of a rule's many forms is meant is said by its `type`, and it is given whole.
  if (schema.title === 'Repository Rule') return given;
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return filled(choices.at(-1), given);
  const value = given ?? schema.enum?.[0] ?? BLANKS[schema.type] ?? FORMATS[schema.format] ?? '';
  if (Array.isArray(value)) return value.map((item) => filled(schema.items, item));
  if (typeof value !== 'object') return value;
  const keys = new Set([...(schema.required ?? []), ...Object.keys(value)]);
  return Object.fromEntries([...keys].map((key) => [key, filled(schema.properties?.[key], value[key])]));
}
