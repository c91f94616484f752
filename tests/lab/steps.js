// Turns a simulated build into the body of `POST builds`: Buildbot's steps and their logs.

import { runs } from "./builds.js";
import { buildError, failedCompile, objectFile, testReport } from "./diagnostics.js";
import { cmakeOptions, compiles, runsTestsOf } from "./fleet.js";
import { newRandom } from "./random.js";
import { exists } from "./tree.js";

const stopped = "ninja: build stopped: subcommand failed.";
const oneStage = {
  checkout: "checkout",
  configure: "cmake-configure",
  build: "build-unified-tree",
  check: "test-build-unified-tree-check-all",
};
const staged = {
  checkout: "checkout",
  configure: "cmake stage 1",
  build: "build stage 1",
  check: "ninja check 1",
  "configure 2": "cmake stage 2",
  "build 2": "build stage 2",
  "check 2": "ninja check 2",
  suite: "test-suite",
};

function placeOf(lab, { builder, worker, revision, number }, phase) {
  const windows = builder.compiler === "msvc";
  const root = `${windows ? "C:/buildbot" : `/home/worker${worker + 1}`}/${builder.name}`;
  const folder = builder.twoStage ? `stage${phase.endsWith("2") ? 2 : 1}` : "build";
  const under = (parent) => (path) =>
    windows ? `${root}/${parent}/${path}`.replaceAll("/", "\\") : `${root}/${parent}/${path}`;
  const random = newRandom(lab.seed, builder.name, number, phase);
  return {
    builder,
    revision,
    random,
    src: under("llvm-project"),
    bin: under(folder),
    suite: under("test-suite"),
  };
}

function progress(lab, at) {
  const files = lab.tree.components.filter((c) => compiles(at.builder, c)).flatMap((c) => c.files);
  const total = at.random.int(20, 4000);
  return [1, 2, 3, 4, 5, 6].map(
    (n) => `[${n}/${total}] Building CXX object ${objectFile(at.random.pick(files))}`,
  );
}

function lit(lab, failures, at, hangs) {
  const { builder, revision } = at;
  const tests = lab.tree.components
    .filter((component) => runsTestsOf(builder, component))
    .flatMap((component) => [...component.allTests, ...component.unitTests])
    .filter((test) => exists(test, revision));
  const failing = new Map(failures.map(({ symptom }) => [symptom.test, symptom]));
  const lines = [`-- Testing: ${tests.length} tests, 32 workers --`];
  const results = { UNSUPPORTED: [], PASS: [], TIMEOUT: [], FAIL: [] };
  for (const [n, test] of (hangs ? tests.slice(0, -3) : tests).entries()) {
    const symptom = failing.get(test);
    const result = symptom
      ? symptom.shape === "timeout"
        ? "TIMEOUT"
        : "FAIL"
      : runs(test, revision)
        ? "PASS"
        : "UNSUPPORTED";
    results[result].push(test.name);
    if (symptom || builder.passLines)
      lines.push(`${result}: ${test.name} (${n + 1} of ${tests.length})`);
    if (symptom) lines.push(...testReport(symptom, at));
  }
  if (hangs) return lines;
  const labels = {
    UNSUPPORTED: "Unsupported",
    PASS: "Passed",
    TIMEOUT: "Timed Out",
    FAIL: "Failed",
  };
  for (const result of ["TIMEOUT", "FAIL"])
    if (results[result].length)
      lines.push(
        "*".repeat(20),
        `${labels[result]} Tests (${results[result].length}):`,
        ...results[result].map((name) => `  ${name}`),
        "",
      );
  lines.push(
    "",
    `Testing Time: ${at.random.between(60, 400).toFixed(2)}s`,
    "",
    `Total Discovered Tests: ${tests.length}`,
  );
  for (const [result, names] of Object.entries(results))
    if (names.length)
      lines.push(
        `  ${labels[result].padEnd(11)}: ${names.length} (${((100 * names.length) / tests.length).toFixed(2)}%)`,
      );
  return failures.length ? [...lines, "FAILED: CMakeFiles/check-all ", stopped] : lines;
}

const faultOutput = {
  network: () => [
    "fatal: unable to access 'https://github.com/llvm/llvm-project.git/': Could not resolve host: github.com",
  ],
  "disk full": (lab, at, site) => [
    ...progress(lab, at),
    ...failedCompile(site, at),
    "fatal error: error in backend: IO failure on output stream: No space left on device",
    stopped,
  ],
  "out of memory": (lab, at, site) => [
    ...progress(lab, at),
    ...failedCompile(site, at),
    {
      gcc: "g++: fatal error: Killed signal terminated program cc1plus",
      clang: "clang++: error: unable to execute command: Killed",
      msvc: `${at.src(site.file.path)}(1): fatal error C1060: compiler is out of heap space`,
    }[at.builder.compiler],
    stopped,
  ],
  "lost worker": (lab, at) => [
    ...progress(lab, at),
    "remoteFailed: [Failure instance: Traceback (failure with no frames): <class 'twisted.internet.error.ConnectionLost'>: Connection to the other side was lost in a non-clean fashion.",
    "]",
  ],
  hang: (lab, at) => [
    ...lit(lab, [], at, true),
    "command timed out: 1200 seconds without output running [b'ninja', b'check-all'], attempting to kill",
    "process killed by signal 9",
  ],
};

function suite(failures, at) {
  if (!failures.length)
    return [
      "-- Testing: 2000 tests, 32 workers --",
      "",
      "Testing Time: 310.20s",
      "",
      "Total Discovered Tests: 2000",
      "  Passed: 2000 (100.00%)",
    ];
  const { program, word } = failures[0].symptom;
  return [
    `FAILED: ${program}.c.o `,
    `${at.bin("bin/clang")} -O3 -c ${at.suite(`${program}.c`)}`,
    `${at.suite(`${program}.c`)}:31:10: error: call to undeclared function '${word}'; ISO C99 and later do not support implicit function declarations [-Wimplicit-function-declaration]`,
    "1 error generated.",
    stopped,
  ];
}

/** The phase's command and its output. */
function phaseOutput(lab, { name, failures, fault }, at) {
  const kind = name.split(" ")[0];
  const stageOne =
    name === "configure 2" ? [`-DCMAKE_CXX_COMPILER=${at.bin("../stage1/bin/clang++")}`] : [];
  const options = cmakeOptions(at.builder).filter(
    (option) => !stageOne.length || !option.includes("CXX_COMPILER"),
  );
  const argv = {
    checkout: ["git", "fetch", "-f", "https://github.com/llvm/llvm-project.git", "main"],
    configure: ["cmake", "-G", "Ninja", at.src("llvm"), ...options, ...stageOne],
    build: ["ninja"],
    check: ["ninja", at.builder.only ? "check-clangd" : "check-all"],
    suite: ["ninja", "check"],
  }[kind];
  const output = {
    checkout: () => [" * branch            main       -> FETCH_HEAD"],
    configure: () => [
      "-- Configuring done",
      "-- Generating done",
      `-- Build files have been written to: ${at.bin("")}`,
    ],
    build: () => [
      ...progress(lab, at),
      ...failures.flatMap(({ symptom }) => [...buildError(symptom, at), stopped]),
    ],
    check: () => lit(lab, failures, at),
    suite: () => suite(failures, at),
  }[kind];
  return { argv, lines: fault ? faultOutput[fault.fault](lab, at, fault.site) : output() };
}

const shellWords = (argv) =>
  argv.map((word) => (word.includes(";") ? `'${word}'` : word)).join(" ");

function step(name, argv, folder, lines, result, fault) {
  const code = result === "success" ? 0 : ({ hang: -1, network: 128 }[fault] ?? 1);
  const header = [
    shellWords(argv),
    ` in dir ${folder} (timeout 1200 secs)`,
    " watching logfiles {}",
    ` argv: [${argv.map((word) => `b'${word}'`).join(", ")}]`,
    " using PTY: False",
  ];
  const footer =
    result === "retry" ? [] : [`program finished with exit code ${code}`, "elapsedTime=61.204117"];
  return { name, result, log: `${[...header, ...lines, ...footer].join("\n")}\n` };
}

export function submission(lab, build, hashes) {
  const { builder, number, worker, result, phases } = build;
  const names = builder.twoStage || builder.outside ? staged : oneStage;
  const parts = phases.map((phase) => {
    const at = placeOf(lab, build, phase.name);
    return {
      ...phaseOutput(lab, phase, at),
      name: names[phase.name],
      folder: at.bin(""),
      fault: phase.fault?.fault,
      result: phase.failures.length ? result : "success",
    };
  });
  const plain = (part) =>
    step(part.name, part.argv, part.folder, part.lines, part.result, part.fault);
  const [checkout, ...rest] = parts;
  const marked = (part) => [
    `@@@BUILD_STEP ${part.name}@@@`,
    `+ ${shellWords(part.argv)}`,
    ...part.lines,
    ...(part.result === "failure" ? ["@@@STEP_FAILURE@@@"] : []),
  ];
  const steps =
    builder.annotated && rest.length
      ? [
          plain(checkout),
          step(
            "annotate",
            ["python", "../zorg/buildbot_selector.py"],
            checkout.folder,
            rest.flatMap(marked),
            result,
            rest.at(-1).fault,
          ),
        ]
      : parts.map(plain);
  const revision = hashes[build.revision];
  return {
    builder: builder.name,
    number,
    worker: `${builder.name}-${worker + 1}`,
    revision,
    branch: "main",
    result,
    started_at: build.started,
    finished_at: build.finished,
    properties: {
      revision,
      scheduler: `main:${[...builder.projects].sort().join(",")}`,
      ...(rest.length && { got_revision: build.outsideRevision ?? revision }),
    },
    steps,
  };
}
