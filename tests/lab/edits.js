// The changes that ordinary commits make. A breaking commit makes them too, around its fault.

import { checkLine, insert, newTest } from "./tree.js";

export function newEdits({ random, words, tree }) {
  const { pick, int, chance } = random;
  const several = (low, high, make) => Array.from({ length: int(low, high) }, make).flat();

  /** Takes a line that no other commit will remove. */
  const take = (spare) => spare.splice(int(0, spare.length - 1), 1);

  const statement = (component) =>
    words.statement((chance(0.8) ? component : tree.byTag[pick(["Support", "IR"])]).names);

  const editFunction = (fn, ...texts) => [
    ...insert(pick(fn.body), ...several(1, 6, () => statement(fn.file.component)), ...texts),
    ...(chance(0.6) ? take(fn.spare) : []),
  ];

  function addFunction(fn, name = words.name()) {
    const head = `${name}(Node &Op, unsigned Idx)`;
    const body = several(2, 12, () => statement(fn.file.component));
    return [
      ...insert(fn.closing, "", `bool ${fn.scope}::${head} {`, ...body, "}"),
      ...insert(fn.declaration, `  bool ${head};`),
    ];
  }

  function editTest(test, word) {
    const { style } = test.component;
    const lines = [words.output(style, word), ...several(0, 4, () => words.output(style))];
    return [
      ...insert(pick(test.checks), ...lines.map((text) => checkLine(style, text))),
      ...(chance(0.5) ? take(test.spare) : []),
    ];
  }

  /** A word that a tool of this style could print, and the line of C++ that makes it do so. */
  function printer({ style, tag }) {
    if (style === "asm") {
      const word = words.opcode();
      return {
        word,
        code: `  BuildMI(MBB, DL, get(${tag}::${word.toUpperCase()}${pick(["", "rr", "ri"])}));`,
      };
    }
    const word = style === "verify" ? words.phrase() : words.key();
    const code =
      style === "verify"
        ? `  Diag(Loc, "invalid ${word}");`
        : `  OS << "${word}" << ${words.local()};`;
    return { word, code };
  }

  /** A feature or a fix, with its tests. It leaves alone the files in `avoid`. */
  function feature(component, avoid = []) {
    const allowed = (file) => !avoid.includes(file);
    const functions = component.functions.filter((fn) => allowed(fn.file));
    const tests = component.tests.filter(allowed);
    const lines = several(1, chance(0.15) ? 8 : 2, () => editFunction(pick(functions)));
    if (chance(0.3)) lines.push(...addFunction(pick(functions)));
    if (chance(0.3) && tests.length) {
      const { word, code } = printer(component);
      lines.push(...editFunction(pick(functions), code), ...editTest(pick(tests), word));
    }
    if (chance(0.45) && tests.length) lines.push(...several(1, 3, () => editTest(pick(tests))));
    if (chance(0.25)) lines.push(...newTest(component, words).lines);
    if (chance(0.2) && component.reaches.length) {
      const others = tree.byTag[pick(component.reaches)].tests.filter(allowed);
      if (others.length) lines.push(...several(1, 3, () => editTest(pick(others))));
    }
    return lines;
  }

  function ordinary() {
    const component = random.weighted(tree.components);
    const { tag } = component;
    if (chance(0.12)) {
      const file = pick(tree.others);
      const lines = insert(file.lines[0], `# ${words.title()}`);
      return {
        title: `[${file.path.split("/")[file.path.includes("docs") ? 1 : 0]}] ${words.title()}`,
        lines,
      };
    }
    if (chance(0.12)) {
      const lines = chance(0.5) ? newTest(component, words).lines : editTest(pick(component.tests));
      return { title: `[${tag}] Add tests for ${words.phrase()}`, lines };
    }
    if (chance(0.03)) {
      const lines = several(10, 30, () =>
        editFunction(pick(random.weighted(tree.components).functions)),
      );
      return { title: `Use ${words.name()} throughout. NFC`, lines };
    }
    return { title: `[${tag}] ${words.title()}`, lines: feature(component) };
  }

  /** An innocent commit that resembles what `symptom` shows. */
  function lookalike(symptom) {
    const named = symptom.frames?.[0] ?? symptom.site;
    const component = named?.file.component ?? symptom.test.component;
    const word = symptom.word ?? named?.name;
    const ways = [
      ["same folder", () => feature(component)],
      named && ["same file", () => editFunction(pick(named.file.functions))],
      symptom.test?.checks && [
        "same test",
        () => [...editTest(symptom.test), ...(chance(0.5) ? feature(component) : [])],
      ],
      word && [
        "same name",
        () =>
          editFunction(
            pick(component.functions),
            named ? `  Changed |= ${word}(Op, 0);` : `  // Keep this in step with ${word}.`,
          ),
      ],
    ];
    const [resembles, make] = pick(ways.filter(Boolean));
    return { title: `[${component.tag}] ${words.title()}`, lines: make(), resembles };
  }

  return { take, editFunction, addFunction, editTest, printer, feature, ordinary, lookalike };
}
