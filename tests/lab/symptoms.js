// Symptoms: what a failing test or file shows, as plain values. logs.js prints them.

export function newSymptoms({ random, words }) {
  const { pick } = random;

  /** The test's output differs from a check line. With `word`, the new output holds it. */
  function mismatch(test, word) {
    const check = pick(test.checks);
    const { style } = test.component;
    const renumbered = check.expected.replace(/\d+$/, (n) => Number(n) + random.int(1, 8));
    const same = !word && style !== "verify" && random.chance(0.5);
    const actual = same ? renumbered : words.output(style, word);
    const shape =
      style === "verify" ? "verify" : !same && random.chance(0.5) ? "intruder" : "mismatch";
    return { shape, test, check, actual, word: word ?? check.expected.match(/[a-z]\w+/i)[0] };
  }

  /** A call stack in `component`, innermost first, through none of the files in `avoid`. */
  const stack = (component, avoid = []) =>
    random.sample(
      component.functions.filter((fn) => !avoid.includes(fn.file)),
      4,
    );

  const crash = (shape, test, frames = stack(test.component)) => ({
    shape,
    test,
    frames,
    assertion: frames[0].assertion,
    subject: `${words.lower()}_${words.lower()}`,
  });

  /** How a test that is unreliable fails. */
  const unreliable = (test) =>
    pick([
      () => ({ shape: "timeout", test }),
      () => mismatch(test),
      () => mismatch(test),
      () => crash("segfault", test),
    ])();

  return { mismatch, stack, crash, unreliable };
}
