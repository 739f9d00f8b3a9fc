import type { Page } from "@playwright/test";
import { expect, signIn, test } from "../support/browser";
import { step, stepRow } from "../support/explorer";
import { tell } from "../support/finding";
import type { Site } from "../support/site";
import { event } from "../support/writer";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function memberOf(site: Site, project: string) {
  await site.addProject(project);
  return site.member("bodies", { project });
}

/** Keeps the page's changes from the server until `release`, and lists their bodies. */
async function delayChanges(page: Page) {
  const sent: unknown[] = [];
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/**", async (route) => {
    if (route.request().method() !== "GET") {
      sent.push(route.request().postDataJSON());
      await released;
    }
    await route.continue();
  });
  return { sent, release };
}

// A second `keyboard.down` with no `up` between is the repeat of a held key.
test("a held key decides on one problem, also with Caps Lock, and a busy button keeps the focus", async ({
  page,
  site,
}) => {
  const member = await memberOf(site, "held-keys");
  for (const tool of ["a", "b", "c"]) await tell(site, tool, { tool, error: "TimeoutError: late" }, "held-keys");
  await signIn(page, member, "/p/held-keys/problems");
  const problems = page.getByRole("table", { name: "Problems" }).getByRole("link");
  await expect(problems).toHaveCount(3);
  const { sent, release } = await delayChanges(page);

  for (const key of ["J", "J", "R", "R"]) await page.keyboard.down(key);
  await expect(problems.last()).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("TimeoutError");
  await button(page, "Resolve").press("Enter");
  await page.keyboard.down("Enter");
  release();
  await expect(button(page, "Reopen")).toBeEnabled();
  await expect(button(page, "Reopen")).toBeFocused();
  await page.keyboard.down("Enter");

  await page.getByRole("main").getByRole("link", { name: "Problems" }).click();
  await expect(problems).toHaveCount(1);
  expect(sent).toEqual([{ state: "resolved" }, { state: "resolved" }]);
});

test("the list keeps the focus through a sort, a filter's removal, a dialog, which sends once, and a turn of the page", async ({
  page,
  site,
}) => {
  const member = await memberOf(site, "kept-focus");
  await Promise.all([..."abcdefghijkl"].map((id) => tell(site, id, {}, "kept-focus")));
  await page.setViewportSize({ width: 1360, height: 300 });
  await Promise.all([page.waitForRequest("**/changes"), signIn(page, member, "/?status=completed")]);
  const rows = page.getByRole("table", { name: "Runs" }).locator("tbody tr");

  await rows.last().getByRole("link").focus();
  await button(page, "Duration").focus();
  await expect(rows.last()).toBeInViewport();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("columnheader", { name: "Duration" })).toHaveAttribute("aria-sort", "descending");
  await expect(rows.first()).toBeInViewport();
  await expect(button(page, "Duration")).toBeFocused();

  await button(page, "Remove the filter on status").press("Enter");
  await expect(page).not.toHaveURL(/status/);
  await expect(button(page, "Filter")).toBeFocused();

  const { sent, release } = await delayChanges(page);
  await button(page, "Views").press("Enter");
  await page.getByRole("menuitem", { name: "Save this view" }).press("Enter");
  await page.getByRole("textbox", { name: "Name" }).fill("Slow");
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  release();
  await expect(button(page, "Slow")).toBeFocused();
  expect(sent).toHaveLength(1);

  await Promise.all([page.waitForRequest("**/changes"), page.goto(`${site.url}/?limit=8`)]);
  await page.getByRole("link", { name: "Older runs" }).press("Enter");
  await expect(page.locator("main :focus tbody tr")).toHaveCount(4);
});

test("a held key steps through a run, and its notes hand the focus back but never take it", async ({ page, site }) => {
  const member = await memberOf(site, "note-focus");
  const failures = ["first", "second"].map((tool, at) => step("step_failed", tool, null, [at, at + 1], { tool }));
  await (await site.writer("noted", "note-focus")).append(event("run_created"), ...failures, event("run_completed"));
  await Promise.all([page.waitForRequest("**/inbox"), signIn(page, member, "/p/note-focus/runs/noted")]);
  await expect(page.getByRole("treeitem")).toHaveCount(2);
  for (const name of ["first", "second"]) {
    await page.keyboard.down("e");
    await expect(stepRow(page, name)).toHaveAttribute("aria-selected", "true");
  }

  // The views' own boxes would take the keys that follow.
  await page.getByRole("tree").focus();
  for (const [key, name] of Object.entries({ 2: "Transcript", 3: "Graph" }).concat([["1", "Timeline"]])) {
    await page.keyboard.press(key);
    await expect(page.getByRole("tab", { name })).toHaveAttribute("aria-selected", "true");
    await expect(page.locator("div:focus")).toHaveCount(1);
  }

  const box = page.getByRole("textbox", { name: "Write a note" });
  const reply = page.getByRole("textbox", { name: "Write a reply" });
  await page.keyboard.press("n");
  await box.fill("Why?");
  await box.press("Control+Enter");
  await button(page, "Reply").press("Enter");
  await reply.press("Escape");
  await expect(page.getByRole("listitem").filter({ hasText: "Why?" })).toBeFocused();

  const { release } = await delayChanges(page);
  await button(page, "Reply").press("Enter");
  await reply.fill("A timeout");
  await reply.press("Control+Enter");
  await box.focus();
  release();
  await expect(reply).toBeHidden();
  await expect(box).toBeFocused();

  // A second Enter must not take the next score back.
  for (const name of ["one", "two"]) {
    await page.getByLabel("Score’s name").fill(name);
    await page.getByLabel("Score’s value").fill("1");
    await page.keyboard.press("Enter");
    await expect(button(page, `Take ${name} back`)).toBeVisible();
    await expect(page.getByLabel("Score’s name")).toHaveValue("");
  }
  const takeBack = page.getByRole("button", { name: /^Take .* back/ });
  await takeBack.first().press("Enter");
  await expect(takeBack).toHaveCount(1);
  await expect(page.locator("li:focus").filter({ has: takeBack })).toBeVisible();

  await button(page, "Close the notes").press("Enter");
  await expect(page.getByRole("button", { name: /^Notes/ })).toBeFocused();
});
