// The index of pull requests, and where it shows: links, areas and feeds.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { BotLab, brokenBy } from "./support/bot_lab.js";
import { faults } from "./support/github.js";
import { run, until, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const indexing = { github: { open_pulls: true }, comments: { post: false } };
const path = "llvm/lib/Target/AMDGPU/SIInstrInfo.cpp";
const filler = (name) => Array.from({ length: 12 }, (_, i) => `  ${name}${i}();\n`).join("");
const instrInfo = ({ type = "Register", result = "isExec(MI)", fold = "a()" } = {}) => `
ArrayRef<std::pair<int, const char *>>
SIInstrInfo::getSerializableTargetIndices() const {
${filler("index")}}

bool SIInstrInfo::isBasicBlockPrologue(const MachineInstr &MI,
                                       ${type} Reg) const {
${filler("step")}  return ${result};
}

void SIInstrInfo::fold() {
${filler("fold")}  ${fold};
}
`;

/** A row of GitHub's list of files, with git's own patch. */
function fileRow(repo, filename, text) {
  writeFiles(repo.path, { [filename]: text });
  const diff = repo.git("diff", "--", filename);
  repo.git("checkout", "--", filename);
  return { filename, text, patch: diff.slice(diff.indexOf("@@")) };
}

async function newLab() {
  const lab = await BotLab.create();
  lab.good = lab.repo.commit("Add the file", { [path]: instrInfo() });
  lab.change = (edit) => [fileRow(lab.repo, path, instrInfo(edit))];
  return lab;
}

const indexed = (lab, count) =>
  until(`${count} open PRs`, async () => {
    const { open_pulls, unread_pulls } = (await lab.status()).github;
    return open_pulls === count && unread_pulls === 0;
  });
const touches = async (lab, number) =>
  (await lab.daemon.get(`pulls/${number}`)).area_touches.map(
    (touch) => `${touch.area} ${touch.function}`,
  );
const prologue = "amdgpu-prologue SIInstrInfo::isBasicBlockPrologue";

describe("open PRs", { concurrency: 3 }, () => {
  it("show beside the merged ones, by function and on failures, until they close", async () => {
    const lab = await newLab();
    const { github } = lab;
    github.setPull(31, { title: "Drop spills", files: lab.change({ type: "MCRegister" }) });
    github.setPull(32, { files: lab.change({ fold: "b()" }) });
    const merged = lab.land(21, { [path]: instrInfo({ result: "isSpill(MI)" }) });
    const daemon = await lab.start(indexing);
    await lab.show("tsan", merged, "FAIL: Clangd :: a.test (1 of 1)\n");
    await indexed(lab, 2);

    const pull = await daemon.get("pulls/31");
    assert.deepEqual([pull.state, pull.title, pull.commit], ["open", "Drop spills", null]);
    assert.deepEqual([await touches(lab, 31), await touches(lab, 32)], [[prologue], []]);
    assert.deepEqual((await daemon.get("pulls/32")).files[0].functions, ["SIInstrInfo::fold"]);

    const states = (list) => list.map(({ pr, state }) => `${pr} ${state}`);
    const history = async () => {
      const { functions, pulls } = await daemon.get(
        "areas/amdgpu-prologue?function=isBasicBlockPrologue",
      );
      assert.deepEqual(
        functions.map(({ name }) => name),
        ["SIInstrInfo::isBasicBlockPrologue"],
      );
      assert.deepEqual(states(functions[0].history), [...states(pulls), "null merged"]);
      return states(pulls);
    };
    const links = async () => {
      const area = await daemon.get("areas/amdgpu-prologue");
      const incident = await daemon.get(`incidents/${area.incidents[0].id}`);
      const [first, ...others] = [
        incident,
        incident.failures[0],
        area.incidents[0],
        (await daemon.get("incidents")).items[0],
        (await daemon.get("builds/tsan/2")).failures[0],
        (await daemon.get("builders/tsan")).incidents[0],
        (await daemon.get(`commits/${merged}`)).incidents[0],
      ].map(({ verdict }) => verdict.links.filter(({ relation }) => relation === "open"));
      for (const other of others) assert.deepEqual(other, first);
      return first.map(({ pr, area, via }) => `${pr} ${area} ${via}`);
    };
    assert.deepEqual(await history(), ["31 open", "21 merged"]);
    assert.deepEqual(await links(), [`31 ${prologue}`]);

    github.setPull(32, { files: lab.change({ result: "false" }) });
    await until("the push", async () => (await touches(lab, 32)).length > 0);
    github.setPull(31, { state: "closed" });
    await indexed(lab, 1);
    assert.equal((await daemon.request("pulls/31")).status, 404);
    assert.deepEqual(await links(), [`32 ${prologue}`]);

    lab.land(32, { [path]: instrInfo() }, 'Revert "Change"', "Reverts o/r#21");
    await indexed(lab, 0);
    await until("the merge", async () => (await history()).includes("32 merged"));
    assert.deepEqual([await history(), await links()], [["32 merged", "21 reverted"], []]);
    assert.deepEqual(await lab.comments(), []);
    await lab.stop();
  });

  it("are paged, polled by ETag, and read again only after a push", async () => {
    const lab = await newLab();
    const { github } = lab;
    github.pageSize = 2;
    const docs = ["a", "b", "c"].map((name) => ({ filename: `docs/${name}.md` }));
    const files = [...docs, ...lab.change({ result: "true" })];
    for (let number = 1; number <= 7; ++number)
      github.setPull(number, { files, updated: number * 1e9 });
    await lab.start(indexing);
    await indexed(lab, 7);
    assert.deepEqual(await touches(lab, 1), [prologue]);
    await until("a 304", () => github.calls.some(({ status }) => status === 304));

    await lab.daemon.stop();
    github.calls.length = 0;
    for (const number of [2, 3, 4]) github.setPull(number, { state: "closed" });
    github.setPull(5, { title: "Renamed" });
    await lab.start({ ...indexing, more: `[[areas.extra.rules]]\npaths = ["docs/b.md"]\n` });
    await indexed(lab, 4);
    assert.equal((await lab.daemon.get("areas/extra")).pulls[0].title, "Renamed");
    assert.deepEqual(
      github.calls.filter(({ url }) => url.searchParams.get("state") !== "all"),
      [],
    );

    await lab.start({ comments: { post: false } });
    assert.deepEqual((await lab.daemon.get("areas/amdgpu-prologue")).pulls, []);
    await lab.stop();
  });

  it("count by path where GitHub gives no patch, and by both paths of a rename", async () => {
    const lab = await newLab();
    const parser = "llvm/lib/CodeGen/MIRParser/MILexer.cpp";
    lab.github.setPull(1, { files: [{ filename: path }] });
    lab.github.setPull(2, {
      files: [{ filename: "A.cpp", status: "renamed", previous_filename: parser }],
    });
    for (const [number, status, patch] of [
      [3, "added", "@@ -0,0 +1,2 @@\n+void lex() {\n+}"],
      [4, "removed", "@@ -1,2 +0,0 @@\n-void lex() {\n-}\n\\ No newline at end of file"],
    ])
      lab.github.setPull(number, { files: [{ filename: parser, status, patch }] });
    await lab.start(indexing);
    await indexed(lab, 4);
    assert.equal((await lab.daemon.get("pulls/1")).files[0].functions, null);
    assert.deepEqual(await Promise.all([1, 2, 3, 4].map((number) => touches(lab, number))), [
      ["amdgpu-prologue null", "mir-serialization null"],
      ["mir-serialization null"],
      ["mir-serialization lex"],
      ["mir-serialization lex"],
    ]);
    assert.deepEqual(lab.github.callsTo(/blobs/), []);
    await lab.stop();
  });

  it("have the functions that the same change has once merged, for random changes", async () => {
    const lab = await newLab();
    let seed = 1;
    const random = (below) => {
      seed = (seed * 48271) % 2147483647;
      return seed % below;
    };
    const commits = [];
    let lines = instrInfo().split("\n");
    for (let number = 1; number <= 20; ++number) {
      lines = [...lines];
      for (let edits = 1 + random(3); edits > 0; --edits)
        lines.splice(
          random(lines.length),
          random(3),
          ...[`  x${seed}();`, "// é"].slice(0, 1 + random(2)),
        );
      lab.github.setPull(number, { files: [fileRow(lab.repo, path, lines.join("\n"))] });
      commits.push(lab.repo.commit("Edit", { [path]: lines.join("\n") }));
    }
    const daemon = await lab.start(indexing);
    await Promise.all([indexed(lab, 20), daemon.settle()]);
    const found = new Set();
    for (const [index, commit] of commits.entries()) {
      const { files } = await daemon.get(`pulls/${index + 1}`);
      assert.deepEqual(files, (await daemon.get(`commits/${commit}`)).files);
      for (const name of files[0].functions) found.add(name);
    }
    assert.ok(found.size >= 3);
    await lab.stop();
  });

  it("count by path if their files cannot be had, and go if they vanish", async () => {
    const lab = await newLab();
    const { github } = lab;
    github.pageSize = 1;
    for (const number of [1, 2]) github.setPull(number, { files: lab.change({ fold: "b()" }) });
    github.fault = ({ url }) => (/blobs|state=open.*page=2/.test(url) ? faults[500] : undefined);
    await lab.start(indexing);
    await until("the fallback", async () =>
      (await touches(lab, 2)).includes("amdgpu-prologue null"),
    );
    assert.match((await lab.status()).github.error, /GET .*pulls: HTTP status 500/);

    await lab.daemon.stop();
    github.pulls.delete(2);
    github.fault = () => undefined;
    await lab.start(indexing);
    await until("the sweep", async () => (await lab.daemon.request("pulls/2")).status === 404);
    await indexed(lab, 1);
    await lab.stop();
  });

  it("leave the end of the quota to the comments", async () => {
    const lab = await newLab();
    lab.github.quota.remaining = 100;
    lab.github.setPull(1, { files: lab.change({ result: "true" }) });
    await lab.start({ github: { open_pulls: true } });
    await lab.breakWith(11, "lane");
    await lab.delivered();
    assert.deepEqual([lab.github.own.length, lab.github.callsTo(/^GET pulls/).length], [1, 1]);
    await lab.stop();
  });
});

describe("with the Nth call failing, for every N, the index ends up whole", async () => {
  const repo = newRepository();
  repo.commit("Start", { [path]: instrInfo() });
  const files = [fileRow(repo, path, instrInfo({ result: "true" }))];
  const play = async (fault, nth) => {
    const lab = await BotLab.create(repo);
    lab.github.pageSize = 1;
    for (const number of [1, 2]) lab.github.setPull(number, { files });
    lab.github.fault = (_, count) => (count === nth ? fault : undefined);
    await lab.start({ ...indexing, github: { open_pulls: true, poll_seconds: 3600 } });
    await indexed(lab, 2);
    assert.deepEqual([await touches(lab, 1), await touches(lab, 2)], [[prologue], [prologue]]);
    assert.equal((await lab.status()).github.last_error !== null, nth > 0);
    await lab.stop();
    return lab.github.calls.length;
  };
  const calls = await play(undefined, 0);
  for (const name of ["401", "404", "500", "garbage after the work"])
    it(`${name}, at each of ${calls} calls`, () =>
      Promise.all(Array.from({ length: calls }, (_, index) => play(faults[name], index + 1))));
});

it("areas and builders have Atom feeds, in which text stays text", async () => {
  const lab = await newLab();
  const hostile = `]]></title><script>&amp; "é" \u0007\uffff`;
  const builder = "a/b <&>";
  lab.github.setPull(31, { title: hostile, files: lab.change({ type: "MCRegister" }) });
  const commit = lab.land(21, { [path]: instrInfo({ result: "laneBudget()" }) }, hostile);
  await lab.start(indexing);
  await lab.show(builder, commit, brokenBy("lane").replace("llvm/lib/IR/lane.cpp", path));
  await indexed(lab, 1);

  const read = async (route, query) => {
    const reply = await lab.daemon.request(route);
    assert.equal(reply.headers.get("content-type"), "application/atom+xml; charset=utf-8");
    const xml = await reply.text();
    assert.ok(xml.includes('<feed xmlns="http://www.w3.org/2005/Atom">'));
    return run("xmllint", ["--xpath", query, "-"], { input: xml.replace(/ xmlns="[^"]*"/, "") });
  };
  const area = "areas/amdgpu-prologue/feed";
  const own = `builders/${encodeURIComponent(builder)}/feed`;
  assert.equal(
    await read(
      area,
      "count(/feed[id and title and updated and author]/entry[id and title and updated and content])",
    ),
    "3",
  );
  assert.equal(
    await read(area, "string(//entry[contains(id, 'pulls/31')]/title)"),
    `Open: ${hostile.replace("\u0007\uffff", " \ufffd")} (#31)`,
  );
  assert.equal(
    await read(own, "string(//entry/link/@href)"),
    "https://culprit.invalid/incidents/1",
  );
  assert.match(await read(own, "string(//entry/title)"), /SIInstrInfo.cpp \(regression, open\)/);
  assert.equal(await read("areas/mir-serialization/feed", "count(//entry)"), "0");
  for (const missing of ["areas/none/feed", "builders/none/feed"])
    assert.equal((await lab.daemon.request(missing)).status, 404);
  await lab.stop();
});
