// The ways in which a commit breaks the build. Each gives the commit's lines, the phase and the
// configuration that fail, and the symptoms. A break is `traced` when its log shows a name that the
// commit wrote or removed, or a file that it changed.

import { symptomsOn } from "./builds.js";
import { fleet } from "./fleet.js";
import { rates } from "./rates.js";
import { insert, newTest } from "./tree.js";

/** How many of each kind a deck holds. Kinds are dealt from a shuffled deck, so a lab has them all. */
export const deck = {
  filecheck: 6,
  crash: 4,
  compile: 6,
  link: 2,
  "unit test": 2,
  "many tests": 2,
  "adds a test": 2,
  conflict: 2,
  "makes flaky": 2,
  "second stage": 2,
};

export function newBreaks({ random, words, tree, edits, symptoms }) {
  const { pick, chance, int } = random;
  const { editFunction, feature } = edits;
  const somewhere = (...choices) =>
    chance(rates.someConfigurations) ? pick(choices) : "everywhere";
  const hosts = ["aarch64 host", "windows", "no assertions", "gcc"];
  const anyComponent = (filter = () => true) => random.weighted(tree.components.filter(filter));
  const testsOf = (component) => component.tests.filter((test) => !test.disabled);

  /** The component whose tests fail. Authors run their own, so it is often another. */
  const victimOf = (component) =>
    component.reaches.length && chance(0.6) ? tree.byTag[pick(component.reaches)] : component;

  function mismatches(traced, count) {
    const component = anyComponent();
    const victim = victimOf(component);
    const tests = random.sample(testsOf(victim), count);
    if (count > 5)
      for (const tag of random.sample(component.reaches, 2))
        if (tree.byTag[tag] !== victim && tree.byTag[tag].style === victim.style)
          tests.push(...random.sample(testsOf(tree.byTag[tag]), count));
    const lines = feature(component, tests);
    const { word, code } = edits.printer({ style: victim.style, tag: component.tag });
    const editsTest = traced && count <= 5 && chance(0.35);
    if (editsTest) lines.push(...edits.editTest(tests[0]));
    else if (traced) lines.push(...editFunction(pick(component.functions), code));
    return {
      component,
      lines,
      where: editsTest ? pick(hosts) : somewhere(...hosts),
      symptoms: tests.map((test) =>
        symptoms.mismatch(test, traced && !editsTest ? word : undefined),
      ),
    };
  }

  /** Crashes of `tests`, and the lines of a commit to `component` that causes them. */
  function crashes(traced, component, tests, shape) {
    const fn = pick(component.functions);
    const frames = symptoms.stack(tests[0].component, [fn.file]);
    const lines = [
      ...editFunction(fn),
      ...feature(component, [...tests, ...frames.map((frame) => frame.file)]),
    ];
    let { assertion } = frames[0];
    if (traced && shape === "assertion" && chance(0.4)) {
      const condition = `${words.name()}(Op) && "Expected ${words.phrase()}"`;
      assertion = Object.assign(insert(pick(fn.body), `  assert(${condition});`)[0], { condition });
      lines.push(assertion);
      frames.unshift(fn);
    } else if (traced) frames.splice(int(1, 3), 0, fn);
    return {
      component,
      lines,
      symptoms: tests.map((test) => ({ ...symptoms.crash(shape, test, frames), assertion })),
    };
  }

  const compileError = (site, line, problem, word) => ({
    shape: "compile",
    site,
    line,
    problem,
    word,
  });

  const makers = {
    filecheck: (traced) => mismatches(traced, pick([1, 1, 1, 2, 3])),

    crash(traced) {
      const [shape, where] = pick([
        ["assertion", "assertions"],
        ["assertion", "assertions"],
        ["assertion", "expensive checks"],
        ["segfault", somewhere(...hosts)],
        ["asan", "address sanitizer"],
        traced ? ["asan", "address sanitizer"] : ["verifier", "expensive checks"],
      ]);
      const component = anyComponent((c) => shape !== "verifier" || c.style === "asm");
      const tests = random.sample(testsOf(victimOf(component)), int(1, 3));
      return { ...crashes(traced, component, tests, shape), where };
    },

    compile(traced) {
      const component = anyComponent();
      const fn = pick(component.functions);
      const site = pick(victimOf(component).functions.filter((other) => other.file !== fn.file));
      const lines = feature(component, [site.file]);
      const result = { component, lines, phase: "build" };
      if (!traced) {
        // A header stops including what a distant file relied on.
        lines.push(...edits.take(fn.file.header.includes), ...editFunction(fn));
        const symptom = compileError(
          site,
          site.opening,
          "undeclared",
          pick(["uint64_t", "nullopt", "size_t"]),
        );
        return {
          ...result,
          where: pick(["gcc", "windows", "expensive checks"]),
          symptoms: [symptom],
        };
      }
      if (chance(0.35)) {
        lines.push(...rename(fn));
        return {
          ...result,
          where: "everywhere",
          symptoms: [compileError(site, pick(site.body), "member", fn.name)],
        };
      }
      const unused = chance(0.4);
      const word = unused ? words.local() + words.noun() : words.name();
      const added = insert(
        pick(fn.body),
        unused ? `  auto ${word} = Op.size();` : `  Changed |= ${word}(Op);`,
      );
      lines.push(...added);
      const symptom = compileError(fn, added[0], unused ? "unused" : "undeclared", word);
      return {
        ...result,
        where: unused ? "no assertions" : somewhere("gcc", "windows"),
        symptoms: [symptom],
      };
    },

    link(traced) {
      const component = anyComponent();
      const callee = pick(
        anyComponent((c) => c !== component && c.project === "llvm" && !c.backend).functions,
      );
      const site = pick(component.functions);
      // Either a new call needs a library that is not linked, or the one that brought it in is dropped.
      const source = traced ? component : callee.file.component;
      const lines = traced
        ? [
            ...feature(component),
            ...editFunction(site, `  Changed |= ${callee.scope}::${callee.name}(Op, 0);`),
          ]
        : [...feature(source, [callee.file]), ...edits.take(source.links)];
      const symptom = { shape: "link", site, callee, word: callee.name };
      return {
        component: source,
        lines,
        phase: "build",
        where: "shared libraries",
        symptoms: [symptom],
      };
    },

    "unit test"(traced) {
      const component = anyComponent((c) => c.unitTests.length);
      const victim = traced ? component : victimOf(component);
      const test = pick((victim.unitTests.length ? victim : component).unitTests);
      const lines = feature(
        component,
        component.files.filter((file) => file.path.endsWith(`/${test.stem}.cpp`)),
      );
      if (traced)
        lines.push(...insert(test.expectation, `  EXPECT_TRUE(Subject.${words.name()}());`));
      return {
        component,
        lines,
        where: traced ? pick(hosts) : somewhere(...hosts),
        symptoms: [{ shape: "unit", test, actual: int(10, 40) }],
      };
    },

    "many tests"(traced) {
      if (chance(0.5)) return mismatches(traced, int(8, 16));
      const component = anyComponent((c) => c.reaches.length > 1);
      const tests = component.reaches.flatMap((tag) =>
        random.sample(testsOf(tree.byTag[tag]), int(5, 14)),
      );
      return {
        ...crashes(traced, component, tests, "assertion"),
        where: pick(["assertions", "expensive checks"]),
      };
    },

    "adds a test"() {
      const component = anyComponent();
      const test = newTest(component, words);
      const where = pick(["expensive checks", "some backends", ...hosts]);
      const symptom =
        where === "expensive checks" ? symptoms.crash("assertion", test) : symptoms.mismatch(test);
      return {
        component,
        lines: test.lines,
        title: `Add a test for ${words.phrase()}`,
        traced: true,
        where,
        symptoms: [symptom],
      };
    },

    conflict() {
      const component = anyComponent();
      const fn = pick(component.functions);
      const result = { component, traced: true, where: "everywhere" };
      if (chance(0.5)) {
        const site = pick(component.functions.filter((other) => other.file !== fn.file));
        const [call] = insert(pick(site.body), `  Changed |= Info.${fn.name}(Op, 1);`);
        const symptom = compileError(site, call, "member", fn.name);
        return {
          ...result,
          earlier: rename(fn),
          lines: [call, ...feature(component)],
          phase: "build",
          symptoms: [symptom],
        };
      }
      const { word, code } = edits.printer(component);
      const earlier = [...editFunction(fn, code), ...edits.editTest(pick(component.tests), word)];
      const test = newTest(component, words);
      return {
        ...result,
        earlier,
        lines: [...test.lines, ...feature(component)],
        symptoms: [symptoms.mismatch(test, word)],
      };
    },

    "makes flaky"(traced) {
      const component = anyComponent();
      const test = pick(testsOf(victimOf(component)));
      const made = traced
        ? crashes(true, component, [test], "segfault")
        : { component, lines: feature(component, [test]), symptoms: [symptoms.mismatch(test)] };
      return { ...made, where: somewhere(...hosts), rate: random.between(...rates.madeFlaky) };
    },

    "second stage"(traced) {
      const component =
        tree.byTag[pick(["InstCombine", "LV", "Analysis", "DAG", "CodeGen", "AArch64", "X86"])];
      const victim = tree.byTag[pick(["Sema", "AST", "Driver", "IR", "MC"])];
      const where = { AArch64: "aarch64 host", X86: "x86 host" }[component.tag] ?? "everywhere";
      if (traced) {
        // The first stage's compiler crashes on a file of the second.
        const made = crashes(true, component, [pick(component.tests)], "segfault");
        const symptom = {
          shape: "compiler crash",
          site: pick(victim.functions),
          stack: made.symptoms[0].frames,
        };
        return { ...made, phase: "build 2", where, symptoms: [symptom] };
      }
      const frames = symptoms.stack(victim);
      const tests = random.sample(testsOf(victim), int(1, 6));
      return {
        component,
        lines: feature(component, tests),
        phase: "check 2",
        where,
        symptoms: tests.map((test) => symptoms.crash("segfault", test, frames)),
      };
    },
  };

  /** Renames a function where it is declared and defined. */
  function rename(fn) {
    const name = words.name();
    const lines = [fn.declaration, fn.opening].flatMap((old) => [
      old,
      ...insert(old, old.text.replace(fn.name, name)),
    ]);
    const { component } = fn.file;
    component.functions = component.functions.filter((other) => other !== fn);
    return lines;
  }

  let cards = [];
  return function nextBreak() {
    if (!cards.length) {
      // One of each kind comes first, so that a short lab lacks none.
      const rest = Object.entries(deck).flatMap(([kind, count]) => Array(count - 1).fill(kind));
      cards = [...random.shuffle(Object.keys(deck)), ...random.shuffle(rest)];
    }
    const kind = cards.shift();
    const traced = !chance(kind === "second stage" ? 0.75 : rates.untraced);
    const made = {
      kind,
      traced,
      phase: "check",
      rate: 1,
      title: words.title(),
      ...makers[kind](traced),
    };
    // A break that no builder of its configuration can see would be no break at all.
    if (!fleet.some((builder) => symptomsOn(builder, made).length)) made.where = "everywhere";
    return { ...made, title: `[${made.component.tag}] ${made.title}` };
  };
}
