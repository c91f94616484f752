// The sources include only what docs/architecture.md allows.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");

const sourcesIn = (folder) =>
  readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? sourcesIn(path) : /\.(h|cpp)$/.test(path) ? [path] : [];
  });

const layers = [...read("docs/architecture.md").matchAll(/^\| `([a-z/]+)` \|/gm)].map((m) => m[1]);
const layerOf = (path) => (path.startsWith("parsers/") ? "parsers" : dirname(path));
const sources = ["parsers", "storage", "server"]
  .flatMap(sourcesIn)
  .filter((path) => path !== "server/main.cpp");
const includes = sources.flatMap((path) =>
  [...read(path).matchAll(/^#include ["<](.*)[">]/gm)].map((match) => [path, match[1]]),
);
const offenders = (wrong) => includes.filter(([path, header]) => wrong(layerOf(path), header));
const pure = ["parsers", "storage/records", "server/triage", "server/bisect"];
const isOwn = (header) => /^(parsers|storage|server)\//.test(header);

test("every folder is in the table, and uses only those above it", () => {
  assert.deepEqual(new Set(sources.map(layerOf)), new Set(layers));
  assert.deepEqual(
    offenders((layer, h) => isOwn(h) && layers.indexOf(layerOf(h)) > layers.indexOf(layer)),
    [],
  );
});

test("the pure folders reach no database, repository, file or log", () => {
  const impure = /^(filesystem|fstream|iostream|cstdio|thread|unistd\.h|spdlog\/|sys\/)/;
  assert.deepEqual(
    offenders(
      (layer, h) =>
        pure.includes(layer) && (isOwn(h) ? !pure.includes(layerOf(h)) : impure.test(h)),
    ),
    [],
  );
});

test("the pure folders read no clock", () => {
  const asksTime = (path) => /std::time\(|_clock::now/.test(read(path));
  assert.deepEqual(
    sources.filter((path) => pure.includes(layerOf(path)) && asksTime(path)),
    [],
  );
});

test("SQL, libgit2, libcurl and sockets each have one folder", () => {
  const homes = {
    "sqlite3.h": "storage",
    git2: "server/git",
    "curl/": "server/net",
    "boost/beast": "server/http",
  };
  for (const [library, home] of Object.entries(homes))
    assert.deepEqual(
      offenders((layer, header) => header.startsWith(library) && layer !== home),
      [],
    );
  const withSql = sources.filter((path) => /"(SELECT|INSERT|UPDATE|PRAGMA) /.test(read(path)));
  assert.deepEqual(new Set(withSql.map(layerOf)), new Set(["storage"]));
});
