// Names and lines of invented code. One small vocabulary serves all, so unrelated commits share words.

const split = (text) => text.split(/\s+/);
const verbs = split(`get is has lower emit fold combine select visit check build find compute expand
  legalize match simplify update resolve verify collect insert adjust widen`);
const nouns = split(`Vector Scalar Load Store Shuffle Mask Operand Register Frame Offset Branch Loop
  Call Return Constant Pointer Index Lane Block Range Type Cast Shift Compare Atomic Stack Symbol
  Section Template Argument Attribute Scope Region Alias Cost Width Bound Stride Chain Flag Spill
  Layout Extend Splat Reduction Predicate Address Entry Member Literal`);
const stems = split("add sub mul and xor shl ld st mov cmp sel ext min max cvt perm");
const endings = split("b h w d q ps pd u s l x z");
const locals = split("Op Val Node Ty Idx Src Dst LHS RHS Ctx Info Result");

export function newWords(random) {
  const { pick, int } = random;
  const noun = () => pick(nouns);
  const lower = () => noun().toLowerCase();
  const local = () => pick(locals);
  const name = () => pick(verbs) + noun() + noun();
  const opcode = () => pick(["", "v", "f", "s"]) + pick(stems) + pick(endings);
  const phrase = () => `${lower()} ${pick(["of", "for", "in", "without"])} ${lower()} ${lower()}`;
  const key = () => lower() + noun() + noun();
  const output = {
    asm: (word = opcode()) => `${word} r${int(0, 15)}, r${int(0, 15)}, ${int(0, 8) * 8}`,
    ir: (word = pick(stems)) =>
      `%${int(1, 30)} = ${word} i${pick([8, 32, 64])} %${lower()}, ${int(0, 9)}`,
    text: (word = lower() + noun()) => `${word}: ${int(0, 64)}`,
    verify: (word = phrase()) => `invalid ${word}`,
  };
  return {
    noun,
    lower,
    local,
    name,
    opcode,
    phrase,
    key,
    /** A line that a tool of this style prints, around `word` if there is one. */
    output: (style, word) => output[style](word),
    /** A line of C++, which may call one of `callees`. */
    statement: (callees) =>
      pick([
        () => `  auto ${local()}${noun()} = ${pick(callees)}(${local()}, ${local()});`,
        () => `  if (!${pick(callees)}(${local()})) return false;`,
        () => `  if (${local()}.get${noun()}() > ${int(1, 64)}) return true;`,
        () => `  ${local()}.set${noun()}(${local()}.get${noun()}() + ${int(1, 8)});`,
        () => `  for (auto &${local()} : ${local()}.${lower()}s()) Worklist.push_back(${local()});`,
        () => `  // Handle the ${phrase()}.`,
        () => `  Changed |= ${local()}.is${noun()}();`,
      ])(),
    title: () =>
      pick([
        () => `${pick(["Add support for", "Handle", "Fold", "Simplify", "Avoid"])} ${phrase()}`,
        () => `${pick(["Fix", "Fix crash on", "Fix assertion with", "Improve"])} ${phrase()}`,
        () => `Use ${name()} for ${lower()}s`,
        () => `${pick(["Refactor", "Clean up"])} ${lower()} handling. NFC`,
      ])(),
  };
}
