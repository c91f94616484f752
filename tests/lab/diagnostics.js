// What the tools print for each symptom. `at` is the place: {builder, revision, random, src, bin}.

import { lineNumber, runLine } from "./tree.js";

const stars = "*".repeat(20);
const bugReport =
  "PLEASE submit a bug report to https://github.com/llvm/llvm-project/issues/ and include the crash backtrace.";
const signature = (fn) => `${fn.qualified}(llvm::Node&, unsigned int)`;
const place = (line, at) => `${at.src(line.file.path)}:${lineNumber(line, at.revision)}`;
const address = (at) => `0x000055${at.random.hex(10)}`;

/** Release builds name functions only; those with sanitizers or expensive checks have line tables. */
function stackDump(frames, tool, at) {
  const lineTables = at.builder.sanitizer || at.builder.expensive;
  const inBinary = () => `(${at.bin(`bin/${tool}`)}+0x${at.random.hex(7)})`;
  return [
    `llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) ${inBinary()}`,
    `llvm::sys::RunSignalHandlers() ${inBinary()}`,
    `SignalHandler(int) Signals.cpp:0:0`,
    ...frames.map(
      (fn) => `${signature(fn)} ${lineTables ? `${place(fn.body[0], at)}:3` : inBinary()}`,
    ),
    `main ${inBinary()}`,
  ].map((frame, n) => ` #${n} ${address(at)} ${frame}`);
}

const sanitizerStack = (frames, at) =>
  frames.map((fn, n) => `    #${n} ${address(at)} in ${signature(fn)} ${place(fn.body[0], at)}:9`);

function emptyInput({ test }, at) {
  if (test.component.style === "verify") return [];
  return [
    "FileCheck error: '<stdin>' is empty.",
    `FileCheck command line:  ${at.bin("bin/FileCheck")} ${at.src(test.path)}`,
  ];
}

function crashed(symptom, at, firstLines, frames = symptom.frames) {
  const { tool, style } = symptom.test.component;
  const lines = [
    ...firstLines,
    bugReport,
    "Stack dump:",
    `0.\tProgram arguments: ${at.bin(`bin/${tool}`)} ${at.src(symptom.test.path)}`,
    ...stackDump(frames, tool, at),
    ...emptyInput(symptom, at),
  ];
  return [style === "verify" ? 134 : 2, lines];
}

function fileCheck({ check, actual }, at, problem, notes) {
  const line = lineNumber(check, at.revision) + 5;
  const note = ([text, offset, message]) => [
    `<stdin>:${line + offset}:2: note: ${message}`,
    ` ${text}`,
    " ^",
  ];
  const label = check.file.lines
    .slice(0, check.file.lines.indexOf(check))
    .findLast(({ text }) => text.includes("LABEL"))
    .text.split(" ")
    .at(-1);
  return [
    1,
    [
      `${place(check, at)}:15: error: CHECK-NEXT: ${problem}`,
      check.text,
      `${" ".repeat(14)}^`,
      ...notes(label).flatMap(note),
      "",
      "Input file: <stdin>",
      `Check file: ${at.src(check.file.path)}`,
      "",
      "-dump-input=help explains the following input dump.",
      "",
      "Input was:",
      "<<<<<<",
      ...[
        label,
        actual,
        ...check.file.checks.filter((other) => other !== check).map((other) => other.expected),
      ].map((text, n) => `${String(line + n).padStart(12)}:  ${text} `),
      ">>>>>>",
    ],
  ];
}

/** Each gives the test's exit code and its lines of output. */
const testOutput = {
  mismatch: (s, at) =>
    fileCheck(s, at, "expected string not found in input", (label) => [
      [label, 0, "scanning from here"],
      [s.actual, 1, "possible intended match here"],
    ]),
  intruder: (s, at) =>
    fileCheck(s, at, "is not on the line after the previous match", (label) => [
      [s.check.expected, 2, "'next' match was here"],
      [label, 0, "previous match ended here"],
      [s.actual, 1, "non-matching line after previous match is here"],
    ]),
  verify: ({ test, check, actual }, at) => [
    1,
    [
      "error: 'expected-error' diagnostics seen but not expected: ",
      `  File ${at.src(test.path)} Line ${lineNumber(check, at.revision)}: ${actual}`,
      "1 error generated.",
    ],
  ],
  assertion(s, at) {
    const { condition, file } = s.assertion;
    const line =
      at.builder.compiler === "msvc"
        ? `Assertion failed: ${condition}, file ${at.src(file.path)}, line ${lineNumber(s.assertion, at.revision)}`
        : `${s.test.component.tool}: ${place(s.assertion, at)}: bool ${signature(s.frames[0])}: Assertion \`${condition}' failed.`;
    return crashed(s, at, [line]);
  },
  segfault: (s, at) => crashed(s, at, []),
  verifier: (s, at) =>
    crashed(
      s,
      at,
      [
        "*** Bad machine code: Using an undefined physical register ***",
        `- function:    ${s.subject}`,
        `- basic block: %bb.0  (${address(at)})`,
        "- instruction: $r1 = COPY $r7",
        "LLVM ERROR: Found 1 machine code errors.",
      ],
      [],
    ),
  asan: (s, at) => [
    2,
    [
      `==${at.random.int(1000, 99999)}==ERROR: AddressSanitizer: heap-use-after-free on address ${address(at)} at pc ${address(at)}`,
      `READ of size 8 at ${address(at)} thread T0`,
      ...sanitizerStack(s.frames, at),
      "",
      `SUMMARY: AddressSanitizer: heap-use-after-free ${place(s.frames[0].body[0], at)}:9 in ${signature(s.frames[0])}`,
      ...emptyInput(s, at),
    ],
  ],
  race: (s, at) => [
    66,
    [
      `WARNING: ThreadSanitizer: data race (pid=${at.random.int(1000, 99999)})`,
      `  Write of size 8 at ${address(at)} by thread T${at.random.int(1, 9)}:`,
      ...sanitizerStack(s.frames, at),
      "",
      `SUMMARY: ThreadSanitizer: data race ${place(s.frames[0].body[0], at)}:9 in ${signature(s.frames[0])}`,
    ],
  ],
  "silent race": () => [66, []],
  timeout: () => ["-9\nTimeout: Reached timeout of 900 seconds", []],
};

function unitTest({ test, actual }, at) {
  const binary = at.bin(`unittests/${test.binary}`);
  return [
    `${stars} TEST '${test.name}' FAILED ${stars}`,
    "Script:",
    "--",
    `${binary} --gtest_filter=${test.filter}`,
    "--",
    `${place(test.expectation, at)}: Failure`,
    "Expected equality of these values:",
    `  ${test.expression}`,
    `    Which is: ${actual}`,
    `  ${test.expectation.text.match(/\d+u/)[0]}`,
    "",
    stars,
  ];
}

/** The lines that lit prints below a failed test's result line. */
export function testReport(symptom, at) {
  if (symptom.shape === "unit") return unitTest(symptom, at);
  const { test } = symptom;
  const [exitCode, lines] = testOutput[symptom.shape](symptom, at);
  const command = runLine(test.component)
    .replace("%clang_cc1", "clang -cc1")
    .replace(/(^|\| )(\S+)/g, (_, pipe, tool) => pipe + at.bin(`bin/${tool}`))
    .replaceAll("%s", at.src(test.path));
  const output =
    at.builder.compiler === "msvc"
      ? [
          "Command Output (stdout):",
          "--",
          "# RUN: at line 1",
          command,
          "# .---command stderr------------",
          ...lines.map((line) => `# | ${line}`),
          "# `-----------------------------",
          `# error: command failed with exit status: ${exitCode}`,
        ]
      : [
          "Command Output (stderr):",
          "--",
          `RUN: at line 1: ${command}`,
          ...command.split(" | ").map((part) => `+ ${part}`),
          ...lines,
        ];
  return [
    `${stars} TEST '${test.name}' FAILED ${stars}`,
    `Exit Code: ${exitCode}`,
    "",
    ...output,
    "",
    "--",
    "",
    stars,
  ];
}

export function objectFile({ path, component }) {
  const folder = component.sources.replace(/^llvm\//, "").replace(/^(?!lib\/)/, "tools/");
  return `${folder}/CMakeFiles/${component.library}.dir/${path.split("/").at(-1)}.o`;
}

export const failedCompile = ({ file }, at) => [
  `FAILED: ${objectFile(file)} `,
  `${{ clang: "/usr/bin/clang++", gcc: "/usr/bin/g++", msvc: "cl.exe" }[at.builder.compiler]} -I${at.src("llvm/include")} -O3 -Werror -std=c++17 -o ${objectFile(file)} -c ${at.src(file.path)}`,
];

const complaints = {
  clang: {
    undeclared: (word) => `error: use of undeclared identifier '${word}'`,
    member: (word) => `error: no member named '${word}' in 'Info'`,
    unused: (word) => `error: unused variable '${word}' [-Werror,-Wunused-variable]`,
  },
  gcc: {
    undeclared: (word) => `error: ‘${word}’ was not declared in this scope`,
    member: (word) => `error: ‘class Info’ has no member named ‘${word}’`,
    unused: (word) => `error: unused variable ‘${word}’ [-Werror=unused-variable]`,
  },
  msvc: {
    undeclared: (word) => `error C2065: '${word}': undeclared identifier`,
    member: (word) => `error C2039: '${word}': is not a member of 'Info'`,
    unused: (word) => `error C4189: '${word}': local variable is initialized but not referenced`,
  },
};

/** The lines that Ninja prints for a failed compile or link. */
export function buildError(symptom, at) {
  const { shape, site, line, problem, word, callee } = symptom;
  const { compiler } = at.builder;
  if (shape === "link") {
    const library = `lib/lib${site.file.component.library}.so.21.0git`;
    const head = [
      `FAILED: ${library} `,
      `: && /usr/bin/c++ -fPIC -shared -Wl,-z,defs -o ${library} && :`,
    ];
    if (compiler === "gcc")
      return [
        ...head,
        `/usr/bin/ld: ${objectFile(site.file)}: in function \`${signature(site)}':`,
        `${site.file.path.split("/").at(-1)}:(.text+0x${at.random.hex(3)}): undefined reference to \`${signature(callee)}'`,
        "collect2: error: ld returned 1 exit status",
      ];
    return [
      ...head,
      `ld.lld: error: undefined symbol: ${signature(callee)}`,
      `>>> referenced by ${site.file.path.split("/").at(-1)}`,
      `>>>               ${objectFile(site.file)}:(${signature(site)})`,
      "clang++: error: linker command failed with exit code 1 (use -v to see invocation)",
    ];
  }
  if (shape === "compiler crash")
    return [
      failedCompile(site, at)[0],
      `${at.bin("../stage1/bin/clang++")} -O3 -c ${at.src(site.file.path)}`,
      bugReport,
      "Stack dump:",
      `0.\tProgram arguments: ${at.bin("../stage1/bin/clang++")} -O3 -c ${at.src(site.file.path)}`,
      "1.\t<eof> parser at end of file",
      "2.\tOptimizer",
      ...stackDump(symptom.stack, "clang++", at),
      "clang++: error: clang frontend command failed with exit code 139 (use -v to see invocation)",
    ];
  const number = lineNumber(line, at.revision);
  const complaint = complaints[compiler][problem](word);
  if (compiler === "msvc")
    return [...failedCompile(site, at), `${at.src(site.file.path)}(${number}): ${complaint}`];
  const source = line.text.includes(word) ? line.text : `  Changed |= Info.${word}(Op, Idx);`;
  const shown =
    problem === "undeclared" && !line.text.includes(word) ? `  auto Size = ${word}{};` : source;
  return [
    ...failedCompile(site, at),
    `${place(line, at)}:${shown.indexOf(word) + 1}: ${complaint}`,
    `${String(number).padStart(5)} | ${shown}`,
    `      | ${" ".repeat(shown.indexOf(word))}^`,
    ...(compiler === "clang" ? ["1 error generated."] : []),
  ];
}
