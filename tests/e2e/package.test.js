// The Debian package: what it holds, and that the program in it runs away from the checkout.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, describe, it } from "node:test";
import { program } from "./support/culprit.js";
import { newFolder, run, start, until } from "./support/process.js";

describe("the package", () => {
  const [made, root] = [newFolder(), newFolder()];
  const read = (path) => readFileSync(join(root, path), "utf8");
  let deb;
  before(() => {
    run("cpack", ["--config", join(dirname(program), "CPackConfig.cmake"), "-B", made]);
    const name = readdirSync(made).find((file) => file.endsWith(".deb"));
    deb = join(made, name);
    run("dpkg-deb", ["--raw-extract", deb, root]);
  });

  it("names its libraries and git", () => {
    const needs = run("dpkg-deb", ["--field", deb, "Depends"]);
    for (const name of [/\bgit\b/, /libgit2/, /libsqlite3/, /libstdc\+\+6/])
      assert.match(needs, name);
  });

  it("holds what its unit names, and lets only root read the secrets", () => {
    const unit = read("lib/systemd/system/culprit.service");
    const paths = unit.match(/\/(usr|etc)\/\S+/g);
    assert.equal(paths.length, 4);
    for (const path of paths) assert.ok(existsSync(join(root, path)), path);
    const conffiles = read("DEBIAN/conffiles").trim().split("\n");
    assert.deepEqual(conffiles.sort(), paths.filter((path) => path.startsWith("/etc")).sort());
    assert.match(read("etc/culprit/culprit.toml"), /^data = "\/var\/lib\/culprit"$/m);
    const contents = run("dpkg-deb", ["--contents", deb]);
    assert.match(contents, /^-rw------- root\/root .*\/secrets\.env$/m);
    assert.doesNotMatch(contents, /\.wants|\/var\//);
  });

  it("has a program that serves the dashboard by itself", async () => {
    const sample = start(join(root, "usr/bin/culprit"), ["demo", "--listen", "127.0.0.1:0"], {
      cwd: root,
    });
    const url = await until("the sample lab", () => sample.output.match(/at (http\S+)\n/)?.[1]);
    assert.equal((await fetch(`${url}/app.js`)).status, 200);
    assert.ok((await (await fetch(`${url}/api/v1/incidents`)).json()).items.length > 0);
    assert.equal(await sample.stop(), 0);
  });
});
