// Seeded random numbers, so that a seed always gives the same lab.

import { createHash } from "node:crypto";

/** One independent stream for each list of labels. */
export function newRandom(...labels) {
  let state = createHash("sha1").update(labels.join("/")).digest().readUInt32LE();
  const next = () => {
    state = (Math.imul(state, 747796405) + 2891336453) >>> 0;
    const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
    return (((word >>> 22) ^ word) >>> 0) / 2 ** 32;
  };
  const between = (low, high) => low + next() * (high - low);
  const int = (low, high) => Math.floor(between(low, high + 1));
  const exponential = (mean) => -mean * Math.log(1 - next());
  const normal = () => Math.sqrt(exponential(2)) * Math.cos(2 * Math.PI * next());
  const shuffle = (items) =>
    items
      .map((item) => [next(), item])
      .sort((a, b) => a[0] - b[0])
      .map(([, item]) => item);
  return {
    between,
    int,
    exponential,
    shuffle,
    chance: (probability) => next() < probability,
    pick: (items) => items[int(0, items.length - 1)],
    sample: (items, count) => shuffle(items).slice(0, count),
    logNormal: (median, sigma) => median * Math.exp(sigma * normal()),
    hex: (digits) => Array.from({ length: digits }, () => int(0, 15).toString(16)).join(""),
    /** One of `items`, in proportion to its `weight`. */
    weighted(items) {
      let left = next() * items.reduce((sum, item) => sum + item.weight, 0);
      for (const item of items) {
        left -= item.weight;
        if (left < 0) return item;
      }
      return items.at(-1);
    },
  };
}
