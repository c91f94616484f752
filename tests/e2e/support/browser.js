// Chromium from PATH, kept off the network.

import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { run } from "./process.js";

/** Fails on any serious finding of axe-core, and if the page is wider than its window. */
export async function audit(page) {
  await page.waitForFunction(() => !document.querySelector(".loading"));
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const findings = await page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
    const { scrollWidth, clientWidth } = document.documentElement;
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)
      .concat(scrollWidth > clientWidth ? ["it scrolls sideways"] : []);
  });
  assert.deepEqual(findings, [], page.url());
}

/** Gives `visit` a page, and fails on any script error or request to another host. */
export async function browse(url, visit, { allowErrors = false } = {}) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? run("sh", ["-c", "command -v chromium"]),
    args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on(
      "console",
      (line) => line.type() === "error" && !allowErrors && problems.push(line.text()),
    );
    page.on("request", (sent) => {
      if (new URL(sent.url()).origin !== new URL(url).origin) problems.push(sent.url());
    });
    await page.goto(url);
    await visit(page);
    assert.deepEqual(problems, []);
  } finally {
    await browser.close();
  }
}
