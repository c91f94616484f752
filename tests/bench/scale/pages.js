// Times each page of the dashboard in Chromium, from its address until its data is drawn.

import { browse } from "../../e2e/support/browser.js";
import { report, time } from "../measure.js";
import { builders } from "./day.js";

export async function timePages(daemon) {
  const { items } = await daemon.get("incidents?cause=regression&limit=9");
  const wide = items.reduce((a, b) => (b.builders.length > a.builders.length ? b : a));
  const build = `/builds/${wide.by_builder[0].builder}/${wide.by_builder[0].first_number}`;
  const pages = {
    "/": "/",
    "/incidents": "/incidents",
    "/incidents/{id}": `/incidents/${wide.id}`,
    "/commits/{sha}": `/commits/${wide.verdict.suspects[0].commit}`,
    "/builders": "/builders",
    "/builders/{name}": `/builders/${builders[0].name}`,
    "/builds/{builder}/{number}": build,
    "/flakes": "/flakes",
    "/areas/{name}": "/areas/amdgpu-prologue",
    "/comments": "/comments",
  };
  await browse(daemon.url, async (page) => {
    for (const [name, path] of Object.entries(pages)) {
      const load = async () => {
        await page.goto(daemon.url + path);
        await page.waitForFunction(
          () => document.querySelector("main h1") && !document.querySelector(".loading"),
        );
      };
      report(`page ${name}, until drawn`, await time(load));
    }
  });
}
