// GitHub's own OpenAPI description, as a judge of requests and replies and as a source of the many
// required fields that no test cares about.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";

const file = createRequire(import.meta.url).resolve(
  "@octokit/openapi/generated/api.github.com.json",
);
// OpenAPI 3.0 allows `nullable` where JSON Schema has no `type` to add it to.
const api = JSON.parse(readFileSync(file, "utf8"), (_, node) => {
  if (node?.nullable !== true) return node;
  const { nullable: _nullable, ...rest } = node;
  return node.type && !node.enum ? node : { anyOf: [rest, { type: "null" }] };
});

const resolve = (node) =>
  node.$ref
    ? resolve(
        node.$ref
          .split("/")
          .slice(1)
          .reduce((parent, key) => parent[key], api),
      )
    : node;

const ajv = new Ajv({
  strict: false,
  validateSchema: false,
  logger: false,
  inlineRefs: false,
  code: { optimize: false },
  formats: { "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/, uri: /^\w+:\S+$/ },
});
const validators = new Map();

/** Ajv is given only the schemas that are reached, which are a small part of them all. */
function localize(schema) {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === "example" || key === "examples") return undefined;
    if (key !== "$ref") return value;
    const name = `github:${value.split("/").at(-1)}`;
    if (!validators.has(name)) {
      validators.set(name, null);
      ajv.addSchema(localize(resolve({ $ref: value })), name);
    }
    return name;
  });
}

function check(what, schema, value) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(localize(schema)));
  const validate = validators.get(schema);
  assert.ok(validate(value), `${what}: ${ajv.errorsText(validate.errors)}`);
}

const operation = (method, template) =>
  api.paths[template]?.[method.toLowerCase()] ?? assert.fail(`GitHub has no ${method} ${template}`);

const jsonSchema = (holder) => resolve(holder).content?.["application/json"]?.schema;

/** `values` are those of the path and the query, as text. */
export function checkRequest(method, template, values, body) {
  const { parameters = [], requestBody } = operation(method, template);
  const what = `${method} ${template}`;
  for (const [name, text] of Object.entries(values)) {
    const parameter = parameters.map(resolve).find((known) => known.name === name);
    assert.ok(parameter, `${what} takes no '${name}'`);
    const value = parameter.schema.type === "integer" ? Number(text) : text;
    check(`${what}: ${name}`, parameter.schema, value);
  }
  if (body !== undefined || requestBody?.required) check(what, jsonSchema(requestBody), body);
}

const anyError = { $ref: "#/components/schemas/basic-error" };

/** The description leaves out the errors that any call can meet, and 304 for most. */
export function checkReply(method, template, status, body) {
  const described = operation(method, template).responses[status];
  assert.ok(described || status >= 300, `${method} ${template} never answers ${status}`);
  if (body !== undefined)
    check(
      `${method} ${template} ${status}`,
      (described && jsonSchema(described)) ?? anyError,
      body,
    );
}

function filled(node, given) {
  const schema = resolve(node);
  const choices = schema.anyOf ?? schema.oneOf;
  if (given === undefined && (schema.nullable || choices?.at(-1).type === "null")) return null;
  if (given === null) return null;
  if (choices) return filled(choices[0], given);
  if (schema.allOf) return Object.assign({}, ...schema.allOf.map((part) => filled(part, given)));
  if (schema.type === "object" || schema.properties) {
    const keys = new Set([...(schema.required ?? []), ...Object.keys(given ?? {})]);
    return Object.fromEntries(
      [...keys].map((key) => [key, filled(schema.properties?.[key] ?? {}, given?.[key])]),
    );
  }
  const formatted = { "date-time": "2024-01-01T00:00:00Z", uri: "https://github.invalid/" };
  const plain = { string: "x", integer: 1, number: 1, boolean: false, array: [] };
  return given ?? schema.enum?.[0] ?? formatted[schema.format] ?? plain[schema.type];
}

/** An object of the named schema, with `fields` and whatever else is required. */
export const make = (name, fields) => filled({ $ref: `#/components/schemas/${name}` }, fields);
