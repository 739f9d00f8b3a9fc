import { LEVELS } from "@/lib/levels/level";
import { expect, signIn, test } from "../support/browser";
import { feedMarker, pageOf, stepRow, supportRun } from "../support/explorer";
import { PASSWORD } from "../support/site";
import { wiretap } from "../support/wiretap";

for (const level of LEVELS) {
  test(`at ${level}, the list and the run show that level, and the server sends no more`, async ({ page, site }) => {
    const { id } = await (await site.writer()).append(...supportRun("CANARY"));
    await signIn(page, await site.member(level));
    const tap = await wiretap(site.url);

    await page.goto(tap.url);
    const row = page.getByRole("row").filter({ has: page.locator(`a[href$="${id}"]`) });
    await expect(row).toContainText("Completed");
    await expect(row).toContainText("gpt-4o-mini");
    await expect(row.getByText("4,600")).toHaveCount(level === "names" ? 0 : 1);

    await row.getByRole("link").first().click();
    await expect(feedMarker(page)).toHaveText("Ended");
    await expect(page.getByText("Verified", { exact: true })).toBeVisible();
    await expect(page.getByRole("button", { name: `Level ${level}` })).toBeVisible();
    await expect(stepRow(page, "support").getByText("4,600")).toHaveCount(level === "names" ? 0 : 1);

    const hidden = `hidden at the ${level} level`;
    await expect(page.getByRole("region", { name: "Run summary" })).toContainText(
      level === "bodies" ? "It left Zürich today. CANARY" : hidden,
    );
    await stepRow(page, "find_order").click();
    await expect(page.getByRole("region", { name: "Step details" })).toContainText(
      level === "bodies" ? "Genève CANARY" : hidden,
    );
    await page.getByRole("tab", { name: "Transcript" }).click();
    await expect(page.getByRole("region", { name: "Transcript" })).toContainText(
      level === "bodies" ? "Where is my order? CANARY" : hidden,
    );

    // Loaded afresh, so that the HTML is heard too, and with a level in the address that may be too high.
    await page.goto(tap.url + pageOf(id, "?level=bodies&step=busy"));
    await expect(page.getByRole("region", { name: "Step details" })).toContainText(
      level === "bodies" ? "Timeout: no reply" : hidden,
    );

    expect(tap.heard()).toContain("find_order");
    expect(tap.heard().includes("CANARY")).toBe(level === "bodies");
    expect(tap.heard().includes('"input_tokens":3000')).toBe(level !== "names");
    tap.close();
  });
}

test("the level switch shows a run as a lower level sees it, on the same step", async ({ page, site }) => {
  const { id } = await (await site.writer()).append(...supportRun("CANARY"));
  await signIn(page, await site.member("bodies"), pageOf(id, "?step=find"));
  const details = page.getByRole("region", { name: "Step details" });
  await expect(details).toContainText("Genève CANARY");

  await page.getByRole("button", { name: "Level Bodies" }).click();
  await page.getByRole("menuitemradio", { name: /^Usage/ }).click();
  await expect(page.getByRole("button", { name: "Viewing as Usage" })).toBeVisible();
  await expect(details.getByRole("heading", { name: "find_order" })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("CANARY");
  await expect(page).toHaveURL(/level=usage/);
});

test("an open page gives up what it showed when its viewer is demoted", async ({ page, site }) => {
  const { id } = await (await site.writer()).append(...supportRun("CANARY"));
  const member = await site.member("bodies");
  await signIn(page, member, pageOf(id));
  await expect(stepRow(page, "CANARY").first()).toBeVisible();

  await site.ok(["grant", member.email, "default", "names"]);
  await expect(page.getByRole("button", { name: "Level names" })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("CANARY");
});

test("a run in someone else's project looks like no run at all", async ({ page, site }) => {
  const { id } = await (await site.writer()).append(...supportRun());
  await signIn(page, await site.member(null));
  await expect(page.getByRole("heading", { name: "You have no access yet" })).toBeVisible();
  expect((await page.goto(site.url + pageOf(id)))?.status()).toBe(404);
  await expect(page.getByRole("heading", { name: "Nothing here" })).toBeVisible();
});

for (const [level, home] of [
  ["names", "/"],
  ["usage", "/p/default"],
  ["bodies", "/"],
] as const) {
  test(`at ${level}, signing in with no page asked for lands on ${home}`, async ({ page, site }) => {
    const { email } = await site.member(level);
    await page.goto(site.url, { waitUntil: "networkidle" });
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Sign in", exact: true }).click();
    await expect(page).toHaveURL(site.url + home);

    await page.goto(site.url);
    await expect(page.getByRole("heading", { name: "Runs" })).toBeVisible();
  });
}
