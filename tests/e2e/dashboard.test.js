// The sample lab, and the dashboard's states in Chromium: empty, lost, live, hostile and busy.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { litLog, syntheticHistory } from "../bench/synthetic.js";
import { BotLab } from "./support/bot_lab.js";
import { audit, browse } from "./support/browser.js";
import { builderName, longLog, startBusyLab } from "./support/busy_lab.js";
import { build, demo, serve, token } from "./support/culprit.js";
import { newFolder, run, until, writeFiles } from "./support/process.js";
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

  assert.equal(await lab.stop("SIGINT"), 0);
  assert.deepEqual(readdirSync(scratch), []);
});

const see = (page, text) => page.getByText(text).first().waitFor();

test("the first page is light, and may load nothing from elsewhere", async () => {
  const lab = await demo();
  const policy = (await fetch(lab.url)).headers.get("content-security-policy");
  assert.match(policy, /^default-src 'none'; .*require-trusted-types-for 'script'/);
  assert.doesNotMatch(policy, /unsafe|\*|http|data:/);
  await browse(lab.url, async (page) => {
    await page.locator(".strip").first().waitFor();
    const loaded = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    let bytes = 0;
    for (const url of new Set([lab.url, ...loaded.filter((name) => !name.endsWith("/events"))]))
      bytes += gzipSync(Buffer.from(await (await fetch(url)).arrayBuffer())).length;
    assert.ok(loaded.some((name) => name.endsWith("/app.js")) && bytes < 100_000, `${bytes} bytes`);
  });
  await lab.stop();
});

test("the page tells no builds, no failures, no match and no daemon apart", async () => {
  const repo = newRepository();
  const good = repo.commit("Start");
  const daemon = await serve(["--repo", repo.path]);
  const visit = async (page) => {
    await see(page, "No builds yet");
    await audit(page);
    await daemon.submit(build("b", 1, good));
    await see(page, "Nothing is failing");
    await page.getByLabel("Filter by test or error").fill("nonesuch");
    await see(page, "Nothing matches this filter");
    assert.equal(page.url(), `${daemon.url}/?q=nonesuch`);
    await page.getByRole("button", { name: "Clear the filter" }).click();
    await see(page, "Nothing is failing");
    await page.goto(`${daemon.url}/incidents/7`);
    await see(page, "No such incident");
    await page.getByRole("link", { name: "what is failing now" }).click();
    await see(page, "Nothing is failing");
    await page.getByRole("link", { name: "Builders", exact: true }).click();
    const colour = () => page.locator(".cell").evaluate((cell) => getComputedStyle(cell).color);
    const green = await colour();
    await daemon.stop();
    await see(page, /does not answer.*was read just now/);
    assert.notEqual(await colour(), green);
    await page.getByRole("link", { name: "Now", exact: true }).click();
    await see(page, "The present state is not known");
    assert.equal(await page.getByRole("button", { name: "Retry" }).count(), 1);
  };
  await browse(daemon.url, visit, { allowErrors: true });
});

test("a Buildbot that cannot be read is not taken for a calm one", async () => {
  const broken = createServer((_, reply) => reply.writeHead(500).end()).listen(0, "127.0.0.1");
  await once(broken, "listening");
  const daemon = await serve(["--buildbot", `http://127.0.0.1:${broken.address().port}`]);
  await until("the poll", async () => (await daemon.get("status")).buildbot.error);
  await browse(daemon.url, async (page) => {
    await see(page, "Cannot read the Buildbot");
    await see(page, "The present state is not known");
    await audit(page);
  });
  await daemon.stop();
  broken.close();
});

test("posted comments, the pause and open pull requests are on their pages", async () => {
  const lab = await BotLab.create();
  lab.github.setPull(31, {
    title: "Print more",
    files: [{ filename: "llvm/lib/CodeGen/MIRPrinter.cpp" }],
  });
  const daemon = await lab.start({ github: { open_pulls: true } });
  const commit = await lab.breakWith(1, "lane");
  await lab.delivered();
  await until("the index", async () => (await daemon.get("areas/mir-serialization")).pulls.length);
  await browse(`${daemon.url}/comments`, async (page) => {
    assert.equal(
      await page.getByRole("link", { name: "posted" }).getAttribute("href"),
      (await lab.commentOn(commit)).url,
    );
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByLabel("Reason").fill("The lab is moving");
    await page.getByLabel("Token").pressSequentially(`${token}\n`);
    await see(page, "paused just now: The lab is moving");
    await page.locator("summary").first().click();
    await audit(page);
    await page.goto(`${daemon.url}/areas/mir-serialization`);
    await page.getByText("All pull requests").click();
    await page.getByRole("link", { name: "#31" }).last().click();
    await see(page, "No: it is still open");
    await see(page, "MIRPrinter.cpp");
    await page
      .getByRole("searchbox", { name: "Search" })
      .pressSequentially(`${(await daemon.get("builds/lane/2")).url}\n`);
    await see(page, "Why it failed");
  });
  await lab.stop();
});

test("a new break appears by itself, but does not move the row being read", async () => {
  const { path, commits } = syntheticHistory(6);
  const daemon = await serve(["--repo", path]);
  const breakAt = async (n) => {
    await daemon.submit(build(`b${n}`, 1, commits[n - 1]));
    await daemon.submit(
      build(`b${n}`, 2, commits[n], litLog(`laneKey${n}`, 1, 0).replaceAll("test-0", `t${n}`)),
    );
  };
  await browse(daemon.url, async (page) => {
    await see(page, "No builds yet");
    await breakAt(2);
    const row = page.getByRole("link", { name: /t2\.ll/ });
    await row.hover();
    const place = await row.boundingBox();
    await breakAt(4);
    const button = page.getByRole("button", { name: /The list has changed/ });
    await button.waitFor();
    assert.deepEqual(await row.boundingBox(), place);
    await button.click();
    await see(page, /t4\.ll/);
    assert.ok((await row.boundingBox()).y > place.y);
  });
  await daemon.stop();
});

test("decisions and bisection need the token, which goes nowhere but its header", async () => {
  const { path, commits } = syntheticHistory(6);
  const text =
    '[bisect]\nautomatic = false\n[bisect.runners.here]\nfor = ["*"]\ncommand = ["sleep", "100"]\n';
  const config = join(writeFiles(newFolder(), { "c.toml": text }), "c.toml");
  const daemon = await serve(["--repo", path, "--config", config]);
  await daemon.submit(build("b", 1, commits[1]));
  await daemon.submit(build("b", 2, commits[5], "FAIL: LLVM :: a.ll (1 of 1)\n"));
  const visit = async (page) => {
    const sent = [];
    page.on("request", (request) => sent.push(request.url() + request.postData()));
    const dialog = page.getByRole("dialog");
    const act = async (name, outcome) => {
      await page.getByRole("button", { name, exact: true }).first().click();
      await dialog.getByRole("button", { name, exact: true }).click();
      await see(page, outcome);
    };
    await page.getByRole("button", { name: "Start bisecting" }).click();
    await dialog.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await see(page, "not the daemon's token");
    await audit(page);
    await dialog.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
    await page.getByRole("list", { name: "Probes" }).getByText(commits[5].slice(0, 10)).waitFor();
    await act("Stop bisecting", "A person stopped it.");
    await act("Confirm", /^Caused by/);
    await see(page, "Comment on");
    await act("Mute", "muted until");
    await act("Reject", "retracted");
    await act("Mark as flaky", "it is flaky");
    await act("Withdraw decisions", "no commit is blamed so far");
    const kept = await page.evaluate(() =>
      JSON.stringify([localStorage, sessionStorage, history.state, document.cookie]),
    );
    assert.ok(![...sent, kept, page.url(), daemon.output].join().includes(token));
  };
  await browse(`${daemon.url}/incidents/1`, visit, { allowErrors: true });
  await daemon.stop();
});

test("hostile text stays text on every page and in the comment", async () => {
  const hostile = "<img src=x onerror=alert(1)> ``` </details> @everyone #1 [a](b) ?%& `";
  const repo = newRepository();
  const file = `llvm/lib/${hostile.replaceAll("/", "")}/a.cpp`;
  const good = repo.commit("Start", { [file]: "\n" });
  const bad = repo.commit(hostile, { [file]: `countLanes("${hostile}");\n` });
  const log = `a.cpp:1:1: error: undeclared 'countLanes' ${hostile}\n`;
  const daemon = await serve(["--repo", repo.path]);
  const named = (body) => ({
    ...body,
    worker: hostile,
    tags: [hostile],
    steps: [{ ...body.steps[0], name: hostile }],
  });
  await daemon.submit(named(build(hostile, 1, good)));
  await daemon.submit(named(build(hostile, 2, bad, log)));

  const [{ body }] = (await daemon.get("comments")).items;
  const html = run("cmark-gfm", ["--unsafe", "-e", "autolink"], { input: body });
  assert.ok(html.includes("@everyone"));
  assert.doesNotMatch(html.replace(/<code[^>]*>[^<]*<\/code>/g, ""), /img|@|#|details|href/);

  await browse(daemon.url, async (page) => {
    const staysText = async () => {
      await page.waitForFunction(
        (text) => document.body.textContent.includes(text) && !document.querySelector(".loading"),
        hostile,
      );
      assert.equal(await page.locator("img, .comment p a").count(), 0, page.url());
    };
    await staysText();
    await page.getByRole("link", { name: "a.cpp" }).click();
    const heading = await page.getByRole("heading", { name: /^Caused by/ }).textContent();
    assert.ok(heading.endsWith(hostile), heading);
    await staysText();
    await page.getByRole("link", { name: "Open the log" }).click();
    assert.ok((await page.locator(".line[aria-current]").textContent()).endsWith(hostile));
    const name = encodeURIComponent(hostile);
    for (const path of [
      "builders",
      `builders/${name}`,
      `builds/${name}/2`,
      `commits/${bad}`,
      "comments",
      `search?q=${name}`,
    ]) {
      await page.goto(`${daemon.url}/${path}`);
      await staysText();
    }
    await page.getByRole("link", { name: "Paste a log" }).click();
    await page.getByRole("textbox", { name: /log/ }).fill(log);
    await page.getByRole("button", { name: "Triage" }).click();
    await see(page, "The same failure in this lab");
    await staysText();
  });
  await daemon.stop();
});

test("a busy lab's pages fold what is long, and a long log is read by ranges", async () => {
  const { daemon, commits } = await startBusyLab();
  await daemon.submit(build("long", 1, commits[39], longLog(600_000)));
  await browse(daemon.url, async (page) => {
    await page.getByRole("link", { name: /and 4,999 more/ }).click();
    await page.getByRole("button", { name: "Show all 180 builders" }).click();
    await page.locator(".grid thead th").nth(181).waitFor();
    await page.getByLabel("Filter failures").fill("test-4321");
    await page.getByRole("link", { name: /test-4321\.ll/ }).click();
    await page.locator(".line[aria-current]", { hasText: "test-4321.ll:3:15: error" }).waitFor();

    await page.goto(`${daemon.url}/commits/${commits[20]}`);
    for (const text of ["Yes: it broke 60 builders", "Passed 120", "Not built yet 20"])
      await see(page, text);
    await page.getByLabel("Filter builders").fill(builderName(123));
    await page.getByRole("link", { name: `${builderName(123)} #2` }).waitFor();

    let fetched = 0;
    page.on("request", (request) => {
      fetched += Number(request.url().match(/\/lines\?.*limit=(\d+)/)?.[1] ?? 0);
    });
    const box = page.getByRole("region", { name: "Log" });
    const inSight = (text) =>
      until(text, async () => {
        const [line, frame] = [await box.getByText(text).boundingBox(), await box.boundingBox()];
        return line.y >= frame.y && line.y + line.height <= frame.y + frame.height && line;
      });
    await page.goto(`${daemon.url}/builds/long/1/log`);
    const before = await inSight("buried.ll:3:15: error");
    await audit(page);
    await box.hover();
    await page.mouse.wheel(0, 36); // Two lines, though the scroll bar is scaled.
    await until(
      "the wheel",
      async () => Math.abs(before.y - 36 - (await inSight("buried.ll:3:15: error")).y) < 1,
    );
    await page.keyboard.press("/");
    await page.keyboard.type("T59999\n");
    await see(page, "2 of 11 lines");
    await inSight("t599990.ll");
    await page.keyboard.press("Escape");
    await page.keyboard.press("n");
    await see(page, "3 of 11 lines");
    await page.keyboard.press("End");
    await inSight("Total Discovered Tests");
    await box.evaluate((element) => element.scrollTo(0, 0));
    await box.getByRole("link", { name: "7", exact: true }).click();
    assert.match(page.url(), /#L7$/);
    await page.goto(`${daemon.url}/builds/long/1/log?step=test#L123456`);
    await inSight("t123454.ll");
    assert.ok((await page.locator(".line").count()) < 200);
    assert.ok(fetched < 6000, `${fetched} lines were fetched`);
  });
  await daemon.stop();
});
