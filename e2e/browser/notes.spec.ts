import type { Page } from "@playwright/test";
import { expect, signIn, test } from "../support/browser";
import { consoleErrors, expectAccessible, stepRow } from "../support/explorer";
import { tell } from "../support/finding";
import type { Member, Site } from "../support/site";
import { event } from "../support/writer";

async function shop(site: Site, project: string) {
  await site.addProject(project);
  for (const [at, title] of ["Third", "Second", "First"].entries())
    await tell(site, title, { at: at * 60, about: { title } }, project);
  return [await site.member("bodies", { project }), await site.member("usage", { project })] as const;
}

/** A page takes keys once its scripts run, which is when it asks for its marks or for changes. */
const open = (page: Page, member: Member, path: string) =>
  Promise.all([page.waitForResponse(/marks|changes/), signIn(page, member, path)]);
const paneOf = (page: Page) => page.getByRole("complementary", { name: "Notes and scores" });

test("two people at different levels note, mention, reply, resolve, score and filter", async ({
  page,
  browser,
  site,
}) => {
  const [engineer, analyst] = await shop(site, "noted");
  const [errors, theirs] = [consoleErrors(page), await browser.newPage()];
  await open(theirs, analyst, "/");
  await open(page, engineer, "/p/noted/runs/First");

  await page.keyboard.press("n");
  await page.keyboard.type(`<b>The vault</b> code is in here, @${analyst.email} `);
  await expect(paneOf(page)).toContainText("will not be told");
  await page.keyboard.press("Control+Enter");
  await expect(paneOf(page).getByRole("listitem")).toContainText("<b>The vault</b>");

  await stepRow(page, "lookup").click();
  await page.getByLabel("Who can read it").selectOption("usage");
  await page.getByLabel("Write a note").pressSequentially("Too slow, @usa");
  await page.getByRole("button", { name: analyst.email, exact: true }).click();
  await page.getByRole("button", { name: "Add note" }).click();
  await expect(stepRow(page, "lookup").getByRole("img", { name: "1 note" })).toBeVisible();
  await expect(page.getByLabel("Who can read it")).toHaveValue("bodies");
  await expect(
    page.getByRole("group", { name: "Player" }).getByRole("button", { name: "The notes on lookup" }),
  ).toBeVisible();
  await expectAccessible(page);

  await theirs.getByRole("button", { name: "Inbox, 1 unread" }).click();
  await theirs.getByRole("menuitem", { name: "mentioned you" }).click();
  await expect(paneOf(theirs).getByRole("listitem")).toHaveText([/Too slow/]);
  await expect(theirs.getByRole("region", { name: "Step details" })).toContainText("lookup");
  await theirs.getByRole("button", { name: "Reply" }).click();
  await theirs.getByLabel("Write a reply").fill("It is the carrier");
  await theirs.keyboard.press("Control+Enter");

  const thread = paneOf(page).getByRole("listitem").filter({ hasText: "It is the carrier" });
  await thread.getByRole("button", { name: "Resolve" }).click();
  await expect(paneOf(theirs).getByRole("listitem")).toContainText("Resolved");

  await theirs.getByLabel("Write a note").fill("Who owns this?");
  // The note is stored, and the look that follows fails.
  await theirs.route("**/marks*", (route) => route.abort());
  await theirs.route("**/notes", async (route) => {
    await expect(theirs.getByLabel("Write a note")).not.toBeEditable();
    await route.continue();
  });
  await theirs.keyboard.press("Control+Enter");
  await expect(theirs.getByLabel("Write a note")).toHaveValue("");
  await theirs.unrouteAll();
  const question = paneOf(page).getByRole("listitem").filter({ hasText: "Who owns this?" });
  await question.getByRole("button", { name: "Reply" }).click();
  await page.keyboard.type("We do");
  await expect(question).toContainText(`${analyst.email} will not be told`);
  await page.keyboard.press("Escape");
  await question.getByRole("button", { name: "Reply" }).click();
  await expect(page.getByLabel("Write a reply")).toHaveValue("We do");
  await question.getByRole("button", { name: "Cancel" }).click();
  await question.getByRole("button", { name: "Reply" }).click();
  await expect(page.getByLabel("Write a reply")).toHaveValue("");
  await page.keyboard.press("Escape");
  await question.getByRole("button", { name: "Reply" }).click();
  await page.keyboard.type("Ask the");
  const asked = paneOf(theirs).getByRole("listitem").filter({ hasText: "Who owns this?" });
  await asked.getByRole("button", { name: "More for this note" }).click();
  await theirs.getByRole("menuitem", { name: "Delete" }).click();
  await expect(paneOf(page)).toContainText("This note was deleted.");
  await page.keyboard.type(" carrier");
  await expect(page.getByLabel("Write a reply")).toHaveValue("Ask the carrier");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(paneOf(page)).not.toContainText("This note was deleted.");

  await page.getByRole("button", { name: "On the whole run" }).click();
  await page.keyboard.press("s");
  for (const typed of ["accuracy", "0.4", ""]) {
    await page.keyboard.type(typed);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type("The vault again\n");
  await expect(paneOf(page).getByRole("region", { name: "Scores" })).toContainText("The vault again");
  await expect(paneOf(theirs).getByRole("region", { name: "Scores" })).toContainText("accuracy0.4");
  await expect(theirs.getByRole("button", { name: "Notes 1 score" })).toBeVisible();
  expect(await theirs.content()).not.toContain("vault");

  await theirs.goto(`${site.url}/?score=accuracy<0.5`);
  await expect(theirs.locator("tbody tr")).toHaveText([/accuracy 0\.4/]);
  await theirs.close();
  expect(errors).toEqual([]);
});

test("a review goes through a list from the keyboard, though scoring shortens it or a run goes, and drafts are kept", async ({
  page,
  site,
}) => {
  const [engineer] = await shop(site, "reviewed");
  await open(page, engineer, "/?not_score=good");
  await page.keyboard.press("r");
  for (const [words, title, key, given] of [
    ["1 of 3, 2 left", "First", "+", "goodyes"],
    ["2 of 3, 1 left", "Second", "-", "goodno"],
  ]) {
    await expect(page.getByRole("navigation", { name: "Review" })).toContainText(words);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await page.keyboard.press(key);
    await expect(paneOf(page)).toContainText(given);
    await page.keyboard.press("]");
  }
  await expect(page.getByRole("navigation", { name: "Review" })).toContainText("3 of 3, the last");
  await page.keyboard.press("*");
  await expect(page.getByRole("button", { name: "Star" })).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("]");
  await expect(page.locator("tbody tr")).toHaveText([/Third/]);
  await page.goto(`${site.url}/?starred=true`);
  await expect(page.locator("tbody tr")).toHaveText([/Third/]);

  const admin = await site.member("bodies", { project: "reviewed", admin: true });
  await admin.send("POST", "/api/storage/delete", { by: "run", project: "reviewed", value: "Second" });
  await page.goto(`${site.url}/p/reviewed/runs/Second?review=1`);
  await page.getByRole("navigation", { name: "Review" }).getByRole("button", { name: "Next" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Third");

  const box = page.getByLabel("Write a note");
  await box.fill("The vault, half written");
  await page.getByRole("button", { name: "Close the notes" }).click();
  await page.keyboard.press("n");
  await expect(box).toHaveValue("The vault, half written");
  await open(page, engineer, "/p/reviewed/runs/Third?note=all&level=usage");
  await expect(box).toHaveValue("");
  await open(page, engineer, "/p/reviewed/runs/Third?note=all");
  await expect(box).toHaveValue("The vault, half written");

  // The session ends without a sign-out, and someone else uses the tab.
  await page.context().clearCookies();
  await open(page, admin, "/p/reviewed/runs/Third?note=all");
  await expect(box).toHaveValue("");
  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toMatch(/vault|starred/);
  await box.fill("The vault again");
  await page.getByRole("button", { name: "Account menu" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.waitForURL(/sign-in/);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("vault");
});

test("a half-typed score is kept until it is given, for its run and at its level", async ({ page, site }) => {
  const [engineer] = await shop(site, "half-typed");
  const typed = { name: "tone", value: "vault", comment: "It gave the vault’s code" };
  const boxOf = (part: string) => page.getByLabel(`Score’s ${part}`);
  async function expectBoxes(texts: Partial<typeof typed>): Promise<void> {
    for (const [part, text] of Object.entries(texts)) await expect(boxOf(part)).toHaveValue(text);
  }
  const empty = { name: "", value: "", comment: "" };
  await open(page, engineer, "/p/half-typed/runs/First?note=all");
  for (const [part, text] of Object.entries(typed)) await boxOf(part).fill(text);
  await page.getByRole("button", { name: "Close the notes" }).click();
  await page.keyboard.press("s");
  await expectBoxes(typed);
  await open(page, engineer, "/p/half-typed/runs/Second?note=all");
  await expectBoxes(empty);
  await open(page, engineer, "/p/half-typed/runs/First?note=all&level=usage");
  await expectBoxes({ name: "", value: "" });
  await open(page, engineer, "/p/half-typed/runs/First?note=all");
  await expectBoxes(typed);

  await page.route("**/First/scores", (route) => route.abort(), { times: 1 });
  await boxOf("comment").press("Enter");
  await expect(paneOf(page).getByRole("alert")).toBeVisible();
  await expectBoxes(typed);
  await boxOf("comment").press("Enter");
  await expect(paneOf(page).getByRole("listitem")).toContainText(typed.comment);
  await expectBoxes(empty);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("vault");
});

test("a run is copied as Markdown at the level that is shown", async ({ page, context, site }) => {
  const [engineer] = await shop(site, "copied");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, engineer, "/p/copied/runs/First?level=names");
  await page.getByRole("main").getByRole("button", { name: "More", exact: true }).click();
  await page.getByRole("menuitem", { name: "Copy as Markdown" }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^# Run First(?!.*Hello).*- lookup/s);
});

test("the overview charts every score", async ({ page, site }) => {
  const [engineer] = await shop(site, "charted");
  for (const name of "abcdef")
    await engineer.send("POST", "/api/projects/charted/runs/First/scores", { name, value: 1 });
  await page.clock.setFixedTime("2026-11-13T10:00Z");
  await signIn(page, engineer, "/p/charted");
  await page.getByRole("button", { name: "Show 2 more scores" }).click();
  await expect(page.getByRole("heading", { name: /^Score: / })).toHaveCount(6);
});

test("a score's label that is gone says whether it was erased or never stored", async ({ page, site }) => {
  const [engineer, analyst] = await shop(site, "gone");
  const judge = (id: string) =>
    engineer.send("POST", `/api/projects/gone/runs/${id}/scores`, { name: "tone", value: "curt" });
  await judge("First");
  // A number gives the list its column of scores.
  await engineer.send("POST", "/api/projects/gone/runs/Second/scores", { name: "stars", value: 1 });
  await site.ok(["erase", "--run", "First", "--project", "gone", "--yes"]);
  await site.ok(["project", "set", "gone", "--store", "usage"]);
  await tell(site, "Fourth", {}, "gone");
  await judge("Fourth");

  for (const [id, words] of [
    ["First", "erased"],
    ["Fourth", "not stored"],
  ]) {
    await open(page, engineer, `/p/gone/runs/${id}`);
    await page.keyboard.press("s");
    await expect(paneOf(page).getByRole("listitem")).toContainText(`tone${words}`);
    // The form asks for no words that the run would drop.
    await expect(page.getByLabel("Score’s value")).toHaveAttribute("placeholder", "0.8, yes or no");
    await expect(page.getByLabel("Score’s comment")).toHaveCount(0);
    expect(await engineer.text(`/api/projects/gone/runs/${id}/markdown`)).toContain(`- tone: (${words})`);
    await page.goto(`${site.url}/?project=gone`);
    await expect(page.locator(`tr[data-run="gone/${id}"]`)).toContainText(`tone ${words}`);
  }
  await signIn(page, analyst, "/?project=gone");
  await expect(page.locator(`tr[data-run="gone/First"]`)).toContainText("tone hidden");
});

test("a label that was erased before its run came is not said to have had no value", async ({ page, site }) => {
  const [engineer] = await shop(site, "early");
  await (await site.ingest("early")).send("POST", "/api/ingest/runs/Late/scores", { name: "tone", value: "curt" });
  const admin = await site.member("bodies", { project: "early", admin: true });
  await admin.send("POST", "/api/storage/erase", { by: "project", project: "early" });
  await tell(site, "Late", {}, "early");

  await open(page, engineer, "/p/early/runs/Late");
  await page.keyboard.press("s");
  await expect(paneOf(page).getByRole("listitem")).toContainText("tonenone kept");
});

test("every row takes a note at each level, and has it at every other", async ({ page, site }) => {
  await site.addProject("rows");
  await (
    await site.writer("untidy", "rows")
  ).append(
    event("tool_called", { span_id: "about a refund", parent_span_id: "a lost parent", tool: "hidden" }),
    event("tool_called", { span_id: "twice", parent_span_id: "lost", tool: "first" }),
    event("tool_called", { span_id: "twice", tool: "second" }),
    event("tool_called", { tool: "nameless" }),
    event("noted"),
    event("run_completed"),
  );
  const levels = ["names", "usage", "bodies"] as const;
  const members = await Promise.all(levels.map((level) => site.member(level, { project: "rows" })));
  const rows = page.getByRole("treeitem");
  for (const member of members) {
    await open(page, member, "/p/rows/runs/untidy");
    await expect(rows).toHaveCount(7);
    await page.keyboard.press("n");
    for (const row of await rows.all()) {
      await row.click();
      const choice = page.getByLabel("Who can read it");
      if (member !== members[0]) await choice.selectOption("names");
      await page.getByLabel("Write a note").fill("Seen");
      await page.getByRole("button", { name: "Add note" }).click();
      await expect(row.getByRole("img", { name: new RegExp(`^${members.indexOf(member) + 1} note`) })).toBeVisible();
      await expect(page.getByLabel("Write a note")).toHaveValue("");
    }
  }
  await open(page, members[0] as Member, "/p/rows/runs/untidy");
  await expect(rows.getByRole("img", { name: "3 notes" })).toHaveCount(7);
});

test("an address opens on a step whose id is hidden from its sender, or from whom it is sent to", async ({
  page,
  context,
  site,
}) => {
  const [engineer, analyst] = await shop(site, "sent");
  const [step, path] = ["about a refund", "/api/projects/sent/runs/hidden"];
  await (await site.writer("hidden", "sent")).append(event("tool_called", { span_id: step, tool: "refund" }));
  await engineer.send("POST", `${path}/notes`, { text: "Too slow", step, level: "usage" });
  const hash: string = (await analyst.json(`${path}/outline`)).steps[0].id;
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, engineer, `/p/sent/runs/hidden?step=${hash}&note=all`);
  await expect(stepRow(page, "refund")).toHaveAttribute("aria-selected", "true");

  await page.getByRole("button", { name: "More for this note" }).click();
  await page.getByRole("menuitem", { name: "Copy its address" }).click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain("/p/sent/runs/hidden?note=");
  const address = await copied();
  expect(address).not.toContain("refund");
  await open(page, analyst, address.slice(site.url.length));
  await expect(stepRow(page, "refund")).toHaveAttribute("aria-selected", "true");
});

test("a row shows the score that the list is sorted or filtered by", async ({ page, site }) => {
  const [engineer] = await shop(site, "ranked");
  for (const [name, value] of Object.entries({ accuracy: 1, relevance: 0.25, tone: 4 }))
    await engineer.send("POST", "/api/projects/ranked/runs/First/scores", { name, value });
  const row = page.getByRole("row").filter({ hasText: "First" });
  await open(page, engineer, "/?sort=score.relevance");
  await expect(row).toContainText("relevance 0.25");
  await page.goto(`${site.url}/?score=tone>3`);
  await expect(row).toContainText("tone 4");
});

test("with a step chosen, the pane says that the choice is for what is new, and that a thumb is for the run", async ({
  page,
  site,
}) => {
  const [engineer] = await shop(site, "thumbed");
  await open(page, engineer, "/p/thumbed/runs/First");
  await stepRow(page, "lookup").click();
  await page.keyboard.press("+");
  const scores = paneOf(page).getByRole("region", { name: "Scores" });
  await expect(scores).toContainText(/Rate the whole run.*good/);
  await expect(paneOf(page)).toContainText(/Add new.*On lookup/);
});
