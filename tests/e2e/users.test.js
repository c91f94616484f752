// The four users of the dashboard each ask their question of the sample lab, by mouse and by keyboard.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { audit, browse } from "./support/browser.js";
import { demo } from "./support/culprit.js";

const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
const link = (page, name) => page.getByRole("link", { name }).first();

const mouse = (page) => ({
  row: (target) => target.click(),
  control: (target) => target.click(),
  section: (name) => page.getByRole("navigation").getByRole("link", { name }).click(),
  back: () => page.goBack(),
  async search(text) {
    await page.getByRole("searchbox", { name: "Search" }).click();
    await page.keyboard.type(`${text}\n`);
  },
});

function keyboard(page) {
  const reach = async (key, target) => {
    await target.waitFor();
    for (
      let presses = 0;
      !(await target.evaluate((it) => it === document.activeElement));
      presses++
    ) {
      assert.ok(presses < 80, `${key} does not reach ${target}`);
      await page.keyboard.press(key);
    }
    assert.notEqual(await target.evaluate((it) => getComputedStyle(it).outlineStyle), "none");
    await page.keyboard.press("Enter");
  };
  return {
    row: (target) => reach("j", target),
    control: (target) => reach("Tab", target),
    section: (name) => page.keyboard.type(`g${name[0].toLowerCase()}`),
    back: () => page.keyboard.press("Escape"),
    search: (text) => page.keyboard.type(`s${text}\n`),
  };
}

const users = {
  async contributor(page, go) {
    await go.search("https://example.org/o/r/pull/1008");
    await see(page, "Yes: it broke 2 builders");
    await see(page, "It was reverted by #1012.");
    await go.row(link(page, /function-info\.mir/));
    const panes = page.locator(".pane pre");
    await panes.first().waitFor();
    assert.deepEqual(await panes.allTextContents(), [
      "CHECK-NEXT: longBranchReg: ''",
      "numReservedLanes: 0",
      '+ YamlIO.mapOptional("numReservedLanes", MFI.NumReservedLanes);',
    ]);
    const last = await panes.last().boundingBox();
    assert.ok(last.y + last.height < page.viewportSize().height, "it is on the first screen");
    await go.row(link(page, "Open the log at the failure"));
    await page
      .locator(".line[aria-current]", { hasText: "CHECK-NEXT: is not on the line after" })
      .waitFor();
    await go.search("#1013"); // A flake struck its build.
    await see(page, /^No: it/);
    await see(page, "Failed for another reason 1");
  },

  async gardener(page, go) {
    await page.locator(".strip").first().waitFor();
    const causes = await page
      .locator(".incident .badge")
      .filter({ visible: true })
      .allTextContents();
    assert.deepEqual(causes.slice(0, 3), ["✕ regression", "? unknown", "■ infra"]);
    assert.ok(!causes.includes("~ flaky"));
    await go.row(link(page, /\.ll and 1 more/));
    await see(page, /^Caused by \w+ \[AMDGPU\] Realign/);
    assert.match(await page.locator(".grid .blamed").textContent(), /Realign.*>99%/);
    await see(page, "12 → 9 commits");
    await go.control(page.getByRole("button", { name: "Copy: Revert" }));
    await see(page, "Copied");
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^git revert /);
    await go.back();
    await see(page, "Failing now");
    assert.match(await page.evaluate(() => document.activeElement.textContent), /and 1 more$/);
  },

  async "bot owner"(page, go) {
    await go.section("Builders");
    await go.row(page.locator(".builder > a", { hasText: "sample-ppc64le" }));
    await see(page, "It has a machine fault");
    for (const name of [/^Machine faults: peak \d+%/, /^Lag: peak \d+ min/])
      await page.getByRole("img", { name }).waitFor();
    await go.section("Flakes");
    await page.getByRole("img", { name: /^Failure rate: peak/ }).waitFor();
    await go.row(link(page, /hover\.test|rename\.test/));
    await see(page, "No commit caused this: it is flaky");
  },

  async "area maintainer"(page, go) {
    await go.section("Areas");
    await go.row(link(page, "amdgpu-prologue"));
    await see(page, "Open incidents");
    const history = page
      .locator("details", { hasText: "SIInstrInfo::isBasicBlockPrologue" })
      .first();
    await go.control(history.getByRole("link", { name: "Whole history" }));
    await page.locator("summary", { hasText: "emitPrologue" }).waitFor({ state: "detached" });
    assert.match(page.url(), /\?function=SIInstrInfo%3A%3AisBasicBlockPrologue$/);
    await go.row(history.getByRole("link", { name: "#1013" }));
    await see(page, "Count lane spills as block prologue");
    await see(page, "Was it this change?");
  },
};

describe("the sample lab's dashboard", () => {
  let lab;
  before(async () => {
    lab = await demo();
  });
  after(() => lab.stop());

  for (const [name, driver] of Object.entries({ mouse, keyboard }))
    it(`answers its four users by ${name}`, (test) =>
      browse(lab.url, async (page) => {
        await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
        for (const [user, ask] of Object.entries(users))
          await test.test(user, async () => {
            await page.goto(lab.url);
            await see(page, "This is a sample lab");
            await ask(page, driver(page));
          });
      }));

  it("triages a pasted comment against the PR that it names, and lists its keys", () =>
    browse(lab.url, async (page) => {
      const log = await (
        await lab.request("builds/sample-x86_64-fast/2/steps/check-all/log")
      ).text();
      const comment = `[llvm] Serialize (PR #1008)\n\nLLVM Buildbot has detected a new failure on builder \`b\` running on \`w\` while building \`llvm\` at step 6 "check".\n\n\`\`\`\n${log}\`\`\`\n`;
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await page.evaluate((text) => navigator.clipboard.writeText(text), comment);
      await page.getByRole("searchbox", { name: "Search" }).press("Control+V");
      await see(page, "against #1008");
      await see(page, /^Caused by \w+ \[AMDGPU\]\[MIR\]/);
      await audit(page);
      await page.getByLabel("Suspected commit").pressSequentially("#1006\n");
      await see(page, "against #1006");
      assert.equal(await page.getByText(/^Caused by/).count(), 0);
      await page.keyboard.press("?");
      await page.getByRole("dialog", { name: "Keys" }).waitFor();
      await page.keyboard.press("Escape");
      await page.getByRole("dialog").waitFor({ state: "detached" });
      assert.match(page.url(), /\/triage$/);
    }));

  it("passes axe-core on every page: light on a laptop, and dark on a phone", () =>
    browse(lab.url, async (page) => {
      const build = "builds/sample-x86_64-fast/2";
      const paths = [
        "",
        "incidents",
        "incidents/3",
        "incidents/5",
        "pulls/1008",
        "areas",
        "areas/amdgpu-prologue",
        "builders",
        "builders/sample-clangd-tsan",
        build,
        `${build}/log?q=check`,
        "flakes",
        "comments",
        "search?q=AMDGPU",
      ];
      for (const path of paths) {
        await page.goto(`${lab.url}/${path}`);
        for (const [colorScheme, width] of [
          ["light", 1280],
          ["dark", 375],
        ]) {
          await page.emulateMedia({ colorScheme });
          await page.setViewportSize({ width, height: 800 });
          await audit(page);
        }
      }
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.notEqual(await background(), "rgb(255, 255, 255)");
      await page.getByLabel("Theme").selectOption("light");
      await page.reload();
      assert.equal(await background(), "rgb(255, 255, 255)");
    }));
});
