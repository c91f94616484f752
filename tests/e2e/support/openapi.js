// What is made from openapi.json: a check of real replies, and the dashboard's types.

import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";
import openapiTS, { astToString } from "openapi-typescript";

export const typesFile = new URL("../../../web/src/schema.d.ts", import.meta.url);

/** @param {object} description @returns {Promise<string>} */
export async function typesOf(description) {
  const types = astToString(await openapiTS({ ...description, paths: {} }));
  return `// Made from openapi.json by \`npm run types\`. Do not edit.\n\n${types}`;
}

/**
 * The published schemas allow more fields, so that clients outlive additions. Here every field has
 * to be described. `isValue` is false for the parts that a schema is put together from.
 */
function closed(schema, isValue) {
  const out = { ...schema };
  if (out.$ref) out.$ref = out.$ref.replace("#/components/schemas/", "");
  for (const key of ["allOf", "anyOf", "oneOf"])
    if (out[key]) out[key] = out[key].map((part) => closed(part, false));
  if (out.items) out.items = closed(out.items, true);
  if (out.properties)
    out.properties = Object.fromEntries(
      Object.entries(out.properties).map(([name, field]) => [name, closed(field, true)]),
    );
  return isValue ? { ...out, unevaluatedProperties: false } : out;
}

/** @returns {(schema: object, value: unknown, what: string) => void} */
export function validator(description) {
  const ajv = new Ajv({ strictTypes: false, allErrors: true, inlineRefs: false });
  for (const [name, schema] of Object.entries(description.components.schemas))
    ajv.addSchema(closed(schema, false), name);
  const compiled = new Map();
  return (schema, value, what) => {
    if (!compiled.has(schema)) compiled.set(schema, ajv.compile(closed(schema, true)));
    const validate = compiled.get(schema);
    assert.ok(
      validate(value),
      `${what} differs from server/http/schemas.json: ${JSON.stringify(validate.errors?.slice(0, 3))}`,
    );
  };
}
