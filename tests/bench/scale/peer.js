// A builder's list of builds, beside the same list from a real Buildbot.

import { startBuildbot } from "../../e2e/support/buildbot.js";
import { call, compare, time } from "../measure.js";
import { builders } from "./day.js";

/** The Buildbot holds only those 50 builds, which favours it. */
export async function besideBuildbot(daemon, repository) {
  const buildbot = await startBuildbot({ repository, scripts: repository, gate: "" });
  for (let n = 0; n < 50; n++) await buildbot.build("quick");
  const list = `${buildbot.url}/api/v2/builders/quick/builds?order=-number&limit=50&property=*`;
  const theirs = await time(() => call(list), 101);
  await buildbot.stop();
  const ours = `${daemon.url}/api/v1/builders/${builders[0].name}/builds?limit=50`;
  compare(
    "GET a builder's newest 50 builds",
    await time(() => call(ours), 101),
    "Buildbot",
    theirs,
  );
}
