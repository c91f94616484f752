// `culprit triage URL` against a real Buildbot.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { startBuildbot } from "./support/buildbot.js";
import { cli, cliJson } from "./support/culprit.js";
import { newRepository } from "./support/repository.js";

const printer = (more) => `print("name: f")\n${more}print("stackSize: 16")\n`;
const check = (tool) =>
  `# RUN: /usr/bin/python3 %S/../tools/${tool}.py | FileCheck %s\n# CHECK: name: f\n# CHECK-NEXT: stackSize: 16\n`;

describe("a build's address", () => {
  const repo = newRepository();
  const scripts = newRepository();
  scripts.commit("Start");
  const start = repo.commit("Start (#1)", {
    "llvm/CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(Toy NONE)\n",
    "llvm/test/lit.cfg.py":
      "import lit.formats\nconfig.name = 'LLVM'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.test']\n",
    "llvm/test/a.test": check("a"),
    "llvm/test/b.test": check("b"),
    "llvm/tools/a.py": printer(""),
    "llvm/tools/b.py": printer(""),
  });
  const [first, second] = [
    ["a", "laneBudget"],
    ["b", "spillQuota"],
  ].map(([tool, key]) => ({
    culprit: repo.commit("Print more", {
      [`llvm/tools/${tool}.py`]: printer(`print("${key}:", 0)\n`),
    }),
    built: repo.commit("Tidy", { [`llvm/lib/${tool}.cpp`]: "int run();\n" }),
  }));
  let buildbot, builder;
  before(async () => {
    buildbot = await startBuildbot({ repository: repo.path, scripts: scripts.path, gate: "" });
    // The second build of `start` is a rebuild: a newer number, of an older revision.
    for (const revision of [start, first.built, start, second.built])
      builder = (await buildbot.build("batching", revision)).builderid;
    await buildbot.build("two-checkouts", first.built);
  });
  after(() => buildbot?.stop());
  const page = (number, name = builder) => `${buildbot.url}/#/builders/${name}/builds/${number}`;
  const args = (...more) => ["--repo", repo.path, "--buildbot", buildbot.url, ...more];

  it("gives each failure of a red builder its own range and culprit", () => {
    const { report, failures } = cliJson("triage", ...args(`${page(4)}/steps/3/logs/stdio`));
    assert.deepEqual(
      [report.builder, report.step, report.url],
      ["batching", "check llvm", page(4)],
    );
    assert.deepEqual(
      failures.map(({ verdict }) => [
        verdict.cause,
        verdict.good,
        verdict.bad,
        verdict.suspects[0].commit,
      ]),
      [
        ["regression", start, first.built, first.culprit],
        ["regression", first.built, second.built, second.culprit],
      ],
    );
    assert.match(failures[0].verdict.remedy.reproduce, /^cmake -S llvm/m);
  });

  it("blames nobody without an earlier pass, unless the range is given", () => {
    const url = page(1, "two-checkouts");
    assert.match(cliJson("triage", ...args(url)).verdict.reason, /--good and --bad/);
    assert.equal(
      cliJson("triage", ...args("--commit", first.culprit, url)).verdict.cause,
      "regression",
    );
  });

  it("finds no failure in a green build", () => {
    assert.deepEqual(cliJson("triage", ...args(page(1))).failures, []);
  });

  it("is refused with the cause", () => {
    const refusals = [
      [args(page(99)), /no finished build 99/],
      [args(`${buildbot.url}/staging/#/builders/1/builds/1`), /configured Buildbot is/],
      [args(`${buildbot.url}/#/console`), /not a build's/],
      [["--repo", repo.path, page(4)], /--buildbot/],
      [["--repo", scripts.path, "--buildbot", buildbot.url, page(4)], /fetch it first/],
    ];
    for (const [more, cause] of refusals) {
      const { status, stderr } = cli(["triage", ...more]);
      assert.match(stderr, cause);
      assert.notEqual(status, 0);
    }
  });
});
