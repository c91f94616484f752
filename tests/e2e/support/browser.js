// Chromium from PATH, kept off the network.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { run } from "./process.js";

/** Gives `visit` a page, and fails on any script error or request to another host. */
export async function browse(url, visit, { allowErrors = false } = {}) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? run("sh", ["-c", "command -v chromium"]),
    args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  try {
    const page = await browser.newPage();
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
