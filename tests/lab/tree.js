// The source tree over time. A line lists the commits that made it appear or vanish, so a change is
// a list of lines to flip, and flipping them again is its exact revert.

import { components, namespaces, suites } from "./layout.js";

const functionsPerFile = 8;
const testsPerComponent = 18;

const present = (line, revision) => line.flips.filter((at) => at <= revision).length % 2 === 1;

export const exists = (file, revision) => present(file.lines[0], revision);

/** The file's text, or null when it does not exist. */
export function textAt(file, revision) {
  const lines = file.lines.filter((line) => present(line, revision));
  return lines.length ? `${lines.map((line) => line.text).join("\n")}\n` : null;
}

export const lineNumber = (line, revision) =>
  line.file.lines.slice(0, line.file.lines.indexOf(line)).filter((l) => present(l, revision))
    .length + 1;

function append(file, text) {
  file.lines.push({ file, text, flips: [] });
  return file.lines.at(-1);
}

/** New lines below `anchor`, which appear when a commit flips them. */
export function insert(anchor, ...texts) {
  const { file } = anchor;
  const lines = texts.map((text) => ({ file, text, flips: [] }));
  file.lines.splice(file.lines.indexOf(anchor) + 1, 0, ...lines);
  return lines;
}

function newFile(path, ...texts) {
  const file = { path, lines: [] };
  for (const text of texts) append(file, text);
  return file;
}

export const checkLine = (style, text) =>
  style === "verify" ? `use(value); // expected-error {{${text}}}` : `; CHECK-NEXT: ${text}`;

export function runLine({ style, tool, backend }) {
  if (style === "verify") return "%clang_cc1 -fsyntax-only -verify %s";
  return `${tool}${backend ? ` -mtriple=${backend.toLowerCase()}` : ""} %s -o - | FileCheck %s`;
}

/** A lit test. No commit removes its `checks`; any may remove a `spare` line. */
export function newTest(component, words) {
  const { style, testFolder, project, tool } = component;
  const extension =
    { llc: "ll", opt: "ll", clang: "cpp", "mlir-opt": "mlir", flang: "f90" }[tool] ?? "test";
  let path;
  do path = `${testFolder}/${words.lower()}-${words.lower()}.${extension}`;
  while (component.allTests.some((test) => test.path === path));
  const test = newFile(path, `; RUN: ${runLine(component)}`);
  Object.assign(test, { component, checks: [], spare: [] });
  test.name = `${suites[project]} :: ${path.replace(/^.*?\/test\/(Shell\/|asan\/)?/, "")}`;
  for (let n = 0; n < 4; n++) {
    append(test, `; CHECK-LABEL: ${words.lower()}_${words.lower()}:`);
    for (const list of [test.checks, test.spare, test.spare]) {
      const expected = words.output(style);
      list.push(Object.assign(append(test, checkLine(style, expected)), { expected }));
    }
    append(test, "");
  }
  component.allTests.push(test);
  return test;
}

function newSource(component, stem, names, words, random) {
  const { sources, project, backend } = component;
  const scope = stem.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
  const folder = backend
    ? sources
    : sources.replace(/^(llvm|clang|mlir|flang|lldb)\/(lib|source)/, "$1/include/$1");
  const header = newFile(`${folder}/${stem}.h`, "#pragma once");
  header.includes = ["cstdint", "optional", "memory", "vector"].map((name) =>
    append(header, `#include <${name}>`),
  );
  append(header, `class ${scope} {`);
  const file = newFile(
    `${sources}/${stem}.cpp`,
    `#include "${stem}.h"`,
    `using namespace ${namespaces[project]};`,
  );
  Object.assign(file, { component, header });
  file.functions = names.map((name) => {
    const declaration = append(header, `  bool ${name}(Node &Op, unsigned Idx);`);
    append(file, "");
    const opening = append(file, `bool ${scope}::${name}(Node &Op, unsigned Idx) {`);
    const condition = `Op.has${words.noun()}() && "Unexpected ${words.phrase()}"`;
    const assertion = Object.assign(append(file, `  assert(${condition});`), { condition });
    const body = Array.from({ length: random.int(5, 10) }, () =>
      append(file, words.statement(component.names)),
    );
    append(file, "  return Changed;");
    const closing = append(file, "}");
    const qualified = `${namespaces[project]}::${scope}::${name}`;
    return {
      file,
      name,
      scope,
      qualified,
      declaration,
      opening,
      assertion,
      body,
      spare: [...body],
      closing,
    };
  });
  append(header, "};");
  return file;
}

function newUnitTests(component, words, random) {
  const { project, tag, stems } = component;
  if (["compiler-rt", "libcxx", "lld"].includes(project)) return [];
  const folder = `${project}/unittests/${component.backend ? "Target/" : ""}${tag}`;
  return stems.slice(0, 2).map((stem) => {
    const file = newFile(`${folder}/${stem}Test.cpp`, '#include "gtest/gtest.h"');
    const title = words.noun() + words.noun();
    append(file, `TEST(${stem}Test, ${title}) {`);
    const expression = `Subject.${words.lower()}s().size()`;
    const expectation = append(file, `  EXPECT_EQ(${expression}, ${random.int(2, 9)}u);`);
    append(file, "}");
    const binary = `${tag}/./${tag}Tests`;
    const suite = `${project === "clang-tools-extra" ? "Clangd Unit Tests" : `${project === "lldb" ? "lldb" : suites[project]}-Unit`}`;
    const name = `${suite} :: ${binary}/${stem}Test/${title}`;
    return Object.assign(file, {
      component,
      name,
      suite,
      binary,
      filter: `${stem}Test.${title}`,
      expression,
      expectation,
      stem,
    });
  });
}

/** The first commit's files, by component. */
export function newTree(words, random) {
  const parts = components.map((layout) => {
    const component = { ...layout, allTests: [] };
    const names = layout.stems.map(() => Array.from({ length: functionsPerFile }, words.name));
    component.names = names.flat();
    component.files = layout.stems.map((stem, n) =>
      newSource(component, stem, names[n], words, random),
    );
    component.functions = component.files.flatMap((file) => file.functions);
    component.tests = Array.from({ length: testsPerComponent }, () => newTest(component, words));
    component.unitTests = newUnitTests(component, words, random);
    component.library =
      (layout.project === "llvm" ? "LLVM" : layout.project) + layout.tag.replace(/\W/g, "");
    component.cmake = newFile(
      `${layout.sources}/CMakeLists.txt`,
      `add_llvm_library(${component.library}`,
      ...layout.stems.map((stem) => `  ${stem}.cpp`),
      "  LINK_COMPONENTS",
    );
    component.links = ["Core", "Support", "Analysis", "MC"].map((name) =>
      append(component.cmake, `  ${name}`),
    );
    append(component.cmake, "  )");
    return component;
  });
  const others = [
    "llvm/docs/ReleaseNotes.md",
    "llvm/docs/LangRef.rst",
    "clang/docs/ReleaseNotes.rst",
    "llvm/utils/gn/secondary/llvm/lib/BUILD.gn",
    "utils/bazel/llvm-project-overlay/mlir/BUILD.bazel",
    "libc/src/math/generic/CMakeLists.txt",
    "bolt/lib/Core/BinaryContext.cpp",
    "openmp/runtime/src/kmp_tasking.cpp",
  ].map((path) => newFile(path, ""));
  const files = parts.flatMap((part) => [
    ...part.files,
    ...part.files.map((file) => file.header),
    ...part.tests,
    ...part.unitTests,
    part.cmake,
  ]);
  return {
    components: parts,
    others,
    byTag: Object.fromEntries(parts.map((part) => [part.tag, part])),
    lines: [...files, ...others].flatMap((file) => file.lines),
  };
}
