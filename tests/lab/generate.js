// A whole lab from a seed: its commits, its builds and the truth about both. No I/O and no daemon.

import { newBuilds } from "./builds.js";
import { newEdits } from "./edits.js";
import { newHistory } from "./history.js";
import { newNoise } from "./noise.js";
import { newRandom } from "./random.js";
import { day, epoch } from "./rates.js";
import { newSymptoms } from "./symptoms.js";
import { newTree } from "./tree.js";
import { newWords } from "./words.js";

export function generate(seed, days = 4) {
  const end = epoch + days * day;
  const random = newRandom(seed);
  const words = newWords(random);
  const tree = newTree(words, random);
  const world = { random, words, tree };
  world.edits = newEdits(world);
  world.symptoms = newSymptoms(world);
  const noise = newNoise(world, end);
  const { commits, breaks } = newHistory(world, end);
  const builds = newBuilds({ random, commits, breaks, noise, end });
  return { seed, tree, commits, breaks, builds };
}
