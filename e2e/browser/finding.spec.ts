import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, signIn, test } from "../support/browser";
import { consoleErrors, expectAccessible, secondsIn } from "../support/explorer";
import { tell } from "../support/finding";
import type { Member, Site } from "../support/site";

const DAY = 24 * 3600;

/** Runs in a project of the test's own, and a member of it. */
async function office(site: Site, level: "names" | "usage" | "bodies") {
  const project = `shop-${Math.random().toString(36).slice(2)}`;
  await site.addProject(project);
  await tell(
    site,
    "first",
    { answer: "It left Zürich today", tokens: 900, about: { title: "Parcel", tags: ["vip"] } },
    project,
  );
  await tell(
    site,
    "second",
    { at: 60, answer: "It left 東京 today", model: "gpt-5", about: { title: "Letter" } },
    project,
  );
  await tell(site, "third", { at: DAY, agent: "travel", error: "Timeout", about: { title: "Trip" } }, project);
  return { project, member: await site.member(level, { project }) };
}

/** The list takes keys and clicks once its scripts run, which is when it asks for changes. */
function openList(page: Page, member: Member) {
  return Promise.all([page.waitForRequest("**/changes"), signIn(page, member)]);
}

const titles = (page: Page) => page.getByRole("table", { name: "Runs" }).getByRole("link");

test("a search shows where the words are, and opens that step", async ({ page, site }) => {
  const errors = consoleErrors(page);
  await openList(page, (await office(site, "bodies")).member);
  await page.getByRole("searchbox").pressSequentially("zurich left", { delay: 120 });
  await expect(page).toHaveURL(/q=zurich\+left$/);
  await expect(page.locator("mark")).toHaveText(["left", "Zürich"]);
  await expectAccessible(page);

  await titles(page).click();
  await expect(page.getByRole("region", { name: "Step details" })).toContainText("It left Zürich today");
  await page.goBack();
  await page.getByRole("searchbox").fill("nothing");
  await page.getByRole("button", { name: "Clear the search and filters" }).click();
  await expect(titles(page)).toHaveCount(3);
  await expect(page.getByRole("searchbox")).toHaveValue("");
  // Between two pages the document names no icon, and the browser may then ask for this one.
  expect((await site.anonymous.fetch("/favicon.ico")).status).toBe(200);
  expect(errors).toEqual([]);
});

test("the search waits while an input method composes", async ({ page, site }) => {
  await openList(page, (await office(site, "bodies")).member);
  const asked: (string | null)[] = [];
  page.on("request", (request) => asked.push(new URL(request.url()).searchParams.get("q")));
  await page.getByRole("searchbox").click();
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "とうきょう", selectionStart: 5, selectionEnd: 5 });
  await page.waitForTimeout(1000);
  await keyboard.send("Input.insertText", { text: "東京" });
  await expect(titles(page)).toHaveText(["Letter"]);
  expect(new Set(asked.filter(Boolean))).toEqual(new Set(["東京"]));
});

test("filters and order work from the keyboard, stay in the address, and apply to the download", async ({
  page,
  site,
}) => {
  const errors = consoleErrors(page);
  await openList(page, (await office(site, "bodies")).member);
  await page.getByRole("button", { name: "Tokens" }).click();
  await expect(titles(page)).toHaveText(["Parcel", "Letter", "Trip"]);

  await page.keyboard.press("f");
  await page.getByRole("combobox").fill("tag");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("option")).toHaveText(["vip"]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/tag=vip/);
  await page.reload();
  await expect(titles(page)).toHaveText(["Parcel"]);

  await page.getByRole("button", { name: "Download" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "CSV" }).click(),
  ]);
  expect((await readFile(await download.path(), "utf8")).trim().split("\n")).toEqual([
    expect.stringContaining("title"),
    expect.stringContaining("Parcel"),
  ]);
  await page.getByRole("button", { name: "Remove the filter on tag" }).click();
  await expect(titles(page)).toHaveCount(3);
  expect(errors).toEqual([]);
});

test("the arrows lead from the search through the rows, and going back returns to the row", async ({ page, site }) => {
  await openList(page, (await office(site, "bodies")).member);
  await page.getByRole("button", { name: "Duration" }).click();
  await expect(page).toHaveURL(/sort=duration/);
  await page.keyboard.press("/");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  const second = titles(page).filter({ hasText: "Letter" });
  await expect(second).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Letter" })).toBeVisible();
  await page.goBack();
  await expect(second).toBeFocused();
});

test("the list says what the level hides, and why an address is wrong", async ({ page, site }) => {
  await signIn(page, (await office(site, "names")).member);
  await expect(page.getByRole("note")).toHaveText("Your level hides titles, errors, tokens and cost.");
  await page.goto(`${site.url}/?q=zurich`);
  await expect(page.getByRole("note")).toContainText("only names and ids are searched");
  await expect(page.getByText("No run matches")).toBeVisible();
  await page.goto(`${site.url}/?since=yesterday`);
  await expect(page.getByText("since in the address: must be an ISO 8601 date")).toBeVisible();
});

for (const level of ["usage", "bodies"] as const) {
  test(`at ${level}, two runs chosen in the list open on their first divergence`, async ({ page, site }) => {
    const errors = consoleErrors(page);
    await openList(page, (await office(site, level)).member);
    await page.getByRole("checkbox").nth(2).check();
    await page.getByRole("checkbox").nth(1).check();
    await page.keyboard.press("c");

    await expect(page.getByRole("option", { selected: true })).toContainText(/gpt-4o-mini.*gpt-5.*First divergence/);
    await expect(page.getByRole("table", { name: "Totals" })).toContainText("−800");
    const details = page.getByRole("region", { name: "Step differences" });
    if (level === "bodies") await expect(details.locator("del, ins")).toHaveText(["Zürich", "東京"]);
    else await expect(details).toContainText("hidden at the usage level");
    await expectAccessible(page);

    await page.keyboard.press("k");
    await expect(page).toHaveURL(/row=0/);
    await page.reload();
    await expect(details.getByRole("heading", { level: 2 })).toHaveText("lookup");
    expect(errors).toEqual([]);
  });
}

test.describe("in another zone", () => {
  test.use({ timezoneId: "America/New_York" });

  for (const level of ["names", "usage"] as const) {
    test(`at ${level}, the overview shows its figures, and a click or Enter on a chart lists the runs behind it`, async ({
      page,
      site,
    }) => {
      const errors = consoleErrors(page);
      const { project, member } = await office(site, level);
      await page.clock.setFixedTime(secondsIn(2 * DAY));
      await signIn(page, member, `/p/${project}`);
      const runs = page.getByRole("region", { name: "Runs", exact: true });
      await expect(runs).toContainText("3 1 failed (33%)");
      await expect(page.getByText(level === "usage" ? "1,000 in, 20 out" : "Tokens and cost are hidden")).toBeVisible();
      await expect(page.getByRole("link", { name: "Runglass" })).toHaveAttribute(
        "href",
        level === "usage" ? `/p/${project}` : "/",
      );
      await expectAccessible(page);

      await page.getByRole("tab", { name: "By agent" }).click();
      await page.getByRole("button", { name: "Chart only support" }).click();
      await expect(runs).toContainText("2 0 failed");
      await runs.locator(".recharts-rectangle").last().hover();
      await expect(runs.locator(".recharts-tooltip-wrapper")).toContainText("Nov 12");
      await runs.locator(".recharts-rectangle").last().click();
      await expect(page).toHaveURL(/since=2026-11-12T05.*until=2026-11-13T05.*agent=support/);
      await expect(titles(page)).toHaveCount(2);

      await page.goto(`${site.url}/overview?project=${project}&since=2026-11-10T05:00:00Z&until=2026-11-17T05:00:00Z`);
      await expect(page).toHaveURL(new RegExp(`/p/${project}\\?since=2026-11-10`));
      await runs.getByRole("application").press("ArrowRight");
      await expect(runs.locator(".recharts-tooltip-wrapper")).toContainText("Nov 11");
      await page.keyboard.press("Enter");
      await expect(page).toHaveURL(/\/\?.*since=2026-11-11T05.*until=2026-11-12T05/);
      expect(errors).toEqual([]);
    });
  }
});

test("titles keep their room at every width from a tablet's up", async ({ page, site }) => {
  await openList(page, (await office(site, "bodies")).member);
  for (const width of [640, 768, 1024, 1100, 1280, 1536]) {
    await page.setViewportSize({ width, height: 800 });
    const column = await page.getByRole("columnheader", { name: "Run", exact: true }).boundingBox();
    expect(column?.width, `at ${width} px`).toBeGreaterThan(250);
  }
});
