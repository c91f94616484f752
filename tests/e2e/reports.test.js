// The three real reports, against a small repository that retells their story among decoys. They
// run twice, the second time with the key and the PR numbers renamed throughout.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { build, cli, cliJson, corpus, needsCorpus, serve } from "./support/culprit.js";
import { newFolder, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const real = {
  key: "numPhysicalVGPRSpillLanes",
  mir: 115291,
  prolog: 111496,
  open: 113303,
  revert: 115353,
};
const renamed = { key: "wibble", mir: 7301, prolog: 7102, open: 7203, revert: 7404 };

const amdgpu = "llvm/lib/Target/AMDGPU";
const header = (mapping) => `namespace llvm {
namespace yaml {
template <> struct MappingTraits<SIMachineFunctionInfo> {
  static void mapping(IO &YamlIO, SIMachineFunctionInfo &MFI) {
    YamlIO.mapOptional("occupancy", MFI.Occupancy, 0);
${mapping}    YamlIO.mapOptional("vgprForAGPRCopy", MFI.VGPRForAGPRCopy);
  }
};
}
}
`;
const instrInfo = (prologue, elsewhere) => `void SIInstrInfo::fold() {
  ${elsewhere};
}

bool SIInstrInfo::isBasicBlockPrologue(const MachineInstr &MI,
                                       Register Reg) const {
  return ${prologue};
}
`;

function retell(names) {
  const repo = newRepository();
  let pr = 500;
  const land = (title, files, number = ++pr) => repo.commit(`${title} (#${number})`, files);
  const decoys = () =>
    [
      "llvm/lib/Transforms/Scalar/Sink.cpp",
      "clang/lib/Sema/SemaExpr.cpp",
      "mlir/lib/IR/Block.cpp",
      `${amdgpu}/SIFoldOperands.cpp`,
    ].map((path) => land("Tidy up", { [path]: `int step${pr}();\n` }));

  const start = land("Start", {
    [`${amdgpu}/SIMachineFunctionInfo.h`]: header(""),
    [`${amdgpu}/SIInstrInfo.cpp`]: instrInfo("isExec(MI)", "a()"),
    "llvm/test/CodeGen/MIR/AMDGPU/machine-function-info-no-ir.mir": "# FULL-NEXT: occupancy: 8\n",
  });
  decoys();
  const prolog = land(
    "Include spills",
    { [`${amdgpu}/SIInstrInfo.cpp`]: instrInfo("isSpill(MI)", "a()") },
    names.prolog,
  );
  const middle = land("Fold more", {
    [`${amdgpu}/SIInstrInfo.cpp`]: instrInfo("isSpill(MI)", "b()"),
  });
  land(`Document ${names.key}`, { "llvm/docs/AMDGPUUsage.rst": `${names.key}: 0\n` });
  land("Add a test", { "llvm/test/CodeGen/MIR/AMDGPU/new.mir": `# CHECK: ${names.key}: 0\n` });
  const line = `YamlIO.mapOptional("${names.key}", MFI.Lanes);`;
  const mir = land(
    "Serialize lanes",
    { [`${amdgpu}/SIMachineFunctionInfo.h`]: header(`    ${line}\n`) },
    names.mir,
  );
  land("Print faster", { "llvm/lib/CodeGen/MIRPrinter.cpp": "void printMIR() { flush(); }\n" });
  const end = decoys().at(-1);
  return { repo, start, prolog, middle, mir, end, line };
}

function writeReport(prefix, names) {
  const folder = join(corpus, "reports");
  let text = readFileSync(
    join(
      folder,
      readdirSync(folder).find((name) => name.startsWith(prefix)),
    ),
    "utf8",
  );
  for (const [what, name] of Object.entries(real)) text = text.replaceAll(name, names[what]);
  return join(writeFiles(newFolder(), { report: text }), "report");
}

const relations = (verdict, pr) =>
  verdict.links.filter((link) => link.pr === pr).map(({ area, relation }) => `${area} ${relation}`);

for (const [title, names] of Object.entries({
  "the reports": real,
  "the reports, renamed": renamed,
}))
  describe(title, needsCorpus, () => {
    let story, silent, review, mir;
    before(() => {
      story = retell(names);
      [silent, review, mir] = ["000", "001", "002"].map((prefix) => writeReport(prefix, names));
    });
    const triage = (file, ...range) => cliJson("triage", "--repo", story.repo.path, ...range, file);

    it("the new MIR key is one failure, tied to the diff line that adds it", () => {
      const { report, failures, verdict } = triage(mir, "--good", story.middle, "--bad", story.end);
      assert.equal(report.pr, names.mir);
      assert.deepEqual(
        failures.map(({ checks }) => checks.length),
        [4],
      );
      assert.ok(failures[0].summary.includes(`gained \`${names.key}: 0\``), failures[0].summary);
      assert.deepEqual(failures[0].verdict, verdict);
      assert.equal(verdict.cause, "regression");
      assert.ok(verdict.suspects.length >= 5);
      const [{ commit, pr, areas, diff }] = verdict.suspects;
      assert.deepEqual([commit, pr, areas], [story.mir, names.mir, ["mir-serialization"]]);
      assert.equal(diff.text, story.line);
      assert.deepEqual(relations(verdict, names.mir), ["mir-serialization suspect"]);
      assert.match(verdict.advice, /update the checks.*a default/);

      const { stdout } = cli(["triage", "--repo", story.repo.path, "--commit", story.mir, mir]);
      for (const part of ["verdict: regression", story.mir.slice(0, 10), story.line])
        assert.ok(stdout.includes(part), stdout);
      assert.equal(triage(mir, "--commit", story.end).verdict.cause, "unknown");
    });

    it("the silent exit is a sanitizer's, and its PR is linked but not blamed", () => {
      for (const range of [
        ["--commit", story.prolog],
        ["--good", story.start, "--bad", story.middle],
      ]) {
        const { failures, verdict } = triage(silent, ...range);
        assert.deepEqual(
          failures.map(({ kind, exit_code }) => [kind, exit_code]),
          [["sanitizer", 66]],
        );
        assert.equal(verdict.cause, "unrelated");
        assert.deepEqual(
          verdict.links.map(({ pr }) => pr),
          [names.prolog],
        );
        assert.deepEqual(relations(verdict, names.prolog), ["amdgpu-prologue in-range"]);
        assert.match(verdict.advice, /TSAN_OPTIONS/);
      }
    });

    it("the review comment is no failure, and its open PR is context", () => {
      const { failures, verdict } = triage(review, "--good", story.start, "--bad", story.end);
      assert.deepEqual([failures, verdict.suspects], [[], []]);
      assert.deepEqual(relations(verdict, names.open), ["amdgpu-prologue open"]);
      assert.equal(verdict.links[0].via, "isBasicBlockPrologue");
    });

    it("the daemon comments on the key alone, counts the flake, and tells of the revert", async () => {
      const daemon = await serve(["--repo", story.repo.path]);
      const [silentLog, mirLog] = [silent, mir].map((file) => readFileSync(file, "utf8"));
      const tsan = [
        [`${story.prolog}^`],
        [story.prolog, silentLog],
        [story.middle],
        [story.end, silentLog],
      ];
      for (const [index, [revision, log]] of tsan.entries())
        await daemon.submit(build("tsan", index + 1, story.repo.git("rev-parse", revision), log));
      await daemon.submit(build("checks", 1, story.middle));
      await daemon.submit(build("checks", 2, story.end, mirLog));

      const comments = async () => (await daemon.get("comments")).items;
      assert.deepEqual(
        (await comments()).map(({ pr, state }) => [pr, state]),
        [[names.mir, "blaming"]],
      );
      const [flake] = (await daemon.get("flakes?builder=tsan")).items;
      assert.deepEqual([flake.failing_builds, flake.rate], [2, 2 / 4]);
      assert.match(flake.verdict.advice, /TSAN_OPTIONS/);
      const [first] = (await daemon.get("builds/tsan/2")).failures;
      assert.deepEqual(relations(first.verdict, names.prolog), ["amdgpu-prologue in-range"]);
      const { pulls, incidents } = await daemon.get("areas/amdgpu-prologue");
      assert.deepEqual(
        incidents.map(({ id }) => id),
        [flake.id],
      );
      assert.deepEqual(relations(flake.verdict, names.prolog), ["amdgpu-prologue in-range"]);
      assert.equal(pulls[0].pr, names.prolog);

      const revert = story.repo.commit(
        `Revert "Serialize lanes" (#${names.revert})\n\nReverts llvm/llvm-project#${names.mir}`,
        { [`${amdgpu}/SIMachineFunctionInfo.h`]: header("") },
      );
      await daemon.submit(build("checks", 3, revert));
      const [{ state, body }] = await comments();
      assert.equal(state, "resolved");
      assert.ok(body.includes(`reverted by #${names.revert}`), body);
      await daemon.stop();
    });
  });
