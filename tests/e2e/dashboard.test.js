// The sample lab and the dashboard, in Chromium.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { test } from "node:test";
import { browse } from "./support/browser.js";
import { build, demo, serve } from "./support/culprit.js";
import { newFolder, run } from "./support/process.js";
import { newRepository } from "./support/repository.js";

/** The remote addresses of the process's network sockets, in the kernel's hex. */
function peersOf(pid) {
  const owned = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
  return ["tcp", "udp"]
    .flatMap((table) => readFileSync(`/proc/${pid}/net/${table}`, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => owned.includes(`socket:[${fields[9]}]`))
    .map((fields) => fields[2]);
}

test("the sample lab holds its stories, is marked as a sample, and leaves nothing", async () => {
  const scratch = newFolder();
  const lab = await demo({ TMPDIR: scratch });
  assert.deepEqual(peersOf(lab.pid), ["00000000:0000"]); // It only listens.
  const { items } = await lab.get("incidents");
  assert.deepEqual(
    items
      .map(({ state, verdict, failure }) => `${state} ${verdict.cause} ${failure.kind}`)
      .reverse(),
    [
      "reverted regression filecheck",
      "open flaky sanitizer",
      "open regression crash",
      "open infra infra",
      "open unknown filecheck",
    ],
  );
  assert.ok(items.every(({ last_seen }) => last_seen <= Date.now() / 1000));
  assert.deepEqual(
    (await lab.get("comments")).items.map(({ state }) => state),
    ["blaming", "resolved"],
  );

  await browse(lab.url, async (page) => {
    await page.getByText("This is a sample lab").waitFor();
    await page.locator(".incident .badge").first().waitFor();
    assert.match(await page.locator(".incident .badge").first().textContent(), /regression/);
    await page.getByRole("link", { name: /function-info\.mir/ }).click();
    for (const part of [
      /^reverted$/,
      /^\+ YamlIO.mapOptional/,
      /suspect · mir-serialization/,
      /Resolved: it/,
    ])
      await page.getByText(part).waitFor();
    await page.getByRole("link", { name: "check-all log" }).first().click();
    await page.getByText("CHECK-NEXT: is not on the line after").waitFor();
  });
  assert.equal(await lab.stop("SIGINT"), 0);
  assert.deepEqual(readdirSync(scratch), []);
});

test("the page tells an empty lab from a lost daemon", async () => {
  const daemon = await serve();
  const visit = async (page) => {
    await page.getByText("No builds yet").waitFor();
    await daemon.stop();
    assert.match(await page.getByRole("alert").textContent(), /does not answer.*was read just now/);
    assert.equal(await page.getByText("No builds yet").count(), 0);
  };
  await browse(daemon.url, visit, { allowErrors: true });
});

test("hostile text stays text on the page and in the comment", async () => {
  const hostile = "<img src=x onerror=alert(1)> ``` </details> @everyone #1 [a](b) `";
  const repo = newRepository();
  const file = `llvm/lib/${hostile.replaceAll("/", "")}/a.cpp`;
  const good = repo.commit("Start", { [file]: "\n" });
  const bad = repo.commit(hostile, { [file]: `countLanes("${hostile}");\n` });
  const daemon = await serve(["--repo", repo.path]);
  await daemon.submit(build(hostile, 1, good));
  await daemon.submit(
    build(hostile, 2, bad, `a.cpp:1:1: error: undeclared 'countLanes' ${hostile}\n`),
  );

  const [{ body }] = (await daemon.get("comments")).items;
  const html = run("cmark-gfm", ["--unsafe", "-e", "autolink"], { input: body });
  assert.ok(html.includes("@everyone"));
  assert.doesNotMatch(html.replace(/<code[^>]*>[^<]*<\/code>/g, ""), /img|@|#|details|href/);

  await browse(daemon.url, async (page) => {
    await page.getByRole("link", { name: "a.cpp" }).click();
    const heading = await page.getByRole("heading", { name: /^Caused by/ }).textContent();
    assert.ok(heading.endsWith(hostile), heading);
    assert.equal(await page.locator("img").count(), 0);
  });
  await daemon.stop();
});
