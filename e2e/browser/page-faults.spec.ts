import type { Page } from "@playwright/test";
import { expect, signIn, test } from "../support/browser";
import { Client } from "../support/client";
import { consoleErrors, pageOf, secondsIn, step, stepRow, supportRun } from "../support/explorer";
import type { Site } from "../support/site";
import { exportSpans, newTraceId, span } from "../support/spans";
import { event, RunWriter, smallRun } from "../support/writer";

const details = (page: Page) => page.getByRole("region", { name: "Step details" });

async function openRun(page: Page, site: Site, entries: object[] = supportRun(), query = "") {
  const { id } = await (await site.writer()).append(...entries);
  const member = await site.member("bodies", { admin: true });
  await signIn(page, member, pageOf(id, query));
  await expect(page.getByRole("status", { name: "Feed" })).toContainText("Ended");
  return { id, member };
}

async function newProject(site: Site, name: string) {
  const project = `${name}-${Math.random().toString(36).slice(2)}`;
  await site.sql(`INSERT INTO "Project" ("name") VALUES ($1)`, project);
  return { project, member: await site.member("bodies", { project, admin: true }) };
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 } });

  test("the keys keep their focus, and Back closes a step without leaving the run", async ({ page, site }) => {
    const errors = consoleErrors(page);
    const { id } = await openRun(page, site);
    const tree = page.getByRole("tree");
    await tree.focus();
    for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    await expect(tree).toBeFocused();
    await expect(page.getByRole("treeitem", { selected: true })).toContainText("ask_carrier");

    await page.keyboard.press("Enter");
    await expect(details(page).getByRole("tabpanel")).toBeFocused();
    await page.goBack();
    await expect(details(page)).toBeHidden();
    await expect(tree).toBeFocused();
    await page.goForward();
    await expect(details(page)).toContainText("ask_carrier");

    // Closing it by its button leaves no entry behind for Back to stop at.
    await page.getByRole("button", { name: "Back to the run" }).click();
    await expect(page).toHaveURL(new RegExp(`${id}$`));
    await page.keyboard.press("ArrowDown");
    await expect(page.getByRole("treeitem", { selected: true })).toContainText("find_order");
    await page.goBack();
    await expect(page).not.toHaveURL(new RegExp(id));
    expect(errors).toEqual([]);
  });

  test("a deep row keeps its name, and the bar's links stay clear of the account button", async ({ page, site }) => {
    const nested = Array.from({ length: 16 }, (_, depth) =>
      step("span_recorded", `s${depth}`, depth === 0 ? null : `s${depth - 1}`, [0, 9], {
        runglass: { kind: "chain", name: `plan_trip_${depth}` },
      }),
    );
    await openRun(page, site, [event("run_created", {}, undefined, secondsIn(0)), ...nested, event("run_completed")]);
    const name = stepRow(page, "plan_trip_15").getByText("plan_trip_15");
    expect(await name.evaluate((it) => it.clientWidth > 0 && it.scrollWidth <= it.clientWidth)).toBe(true);

    await page.setViewportSize({ width: 320, height: 640 });
    const link = await page.getByRole("banner").getByRole("button", { name: "More", exact: true }).boundingBox();
    const account = await page.getByRole("button", { name: "Account menu" }).boundingBox();
    expect(Number(link?.x) + Number(link?.width)).toBeLessThanOrEqual(Number(account?.x));
  });
});

test("Space scrolls the details, and a step in the past shows no answer in any tab", async ({ page, site }) => {
  await page.setViewportSize({ width: 1200, height: 400 });
  await openRun(page, site, supportRun(), "?step=plan&t=1000");
  await details(page).getByText("Where is my order?").click();
  await page.keyboard.press(" ");
  await expect
    .poll(() =>
      details(page)
        .getByRole("tabpanel")
        .evaluate((it) => it.parentElement?.scrollTop),
    )
    .toBeGreaterThan(0);
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();

  await page.getByRole("tab", { name: "JSON" }).click();
  await expect(details(page)).toContainText("request");
  await expect(details(page)).not.toContainText("Let me look");
  await page.getByRole("tab", { name: "Raw event" }).click();
  await expect(details(page)).toContainText("has not ended at this moment");
  await expect(details(page)).not.toContainText("Let me look");
  await page.getByRole("button", { name: "Go to the end" }).click();
  await expect(details(page)).toContainText("Let me look");
  await expect(page.getByRole("button", { name: "Go to the end", disabled: true })).toBeFocused();
});

test("a load that failed is tried again, and an open run follows a new price", async ({ page, site }) => {
  await page.route(/\/costs\?/, (route) => route.abort(), { times: 1 });
  await page.route(/\/events\//, (route) => route.fulfill({ status: 503 }), { times: 1 });
  const model = `own-${Math.random().toString(36).slice(2, 7)}`;
  const calls = [
    step("model_called", "a", null, [0, 1], { model: "gpt-4o", input_tokens: 1e6 }, { response: "Hello there" }),
    step("model_called", "b", null, [1, 2], { model, input_tokens: 1e6 }),
    step("model_called", "c", null, [2, 3], { model: "gpt-4o", input_tokens: 2e6 }),
  ];
  const { member } = await openRun(page, site, [...calls, event("run_completed")], "?step=a");
  await expect(details(page)).toContainText("Hello there");
  await expect(stepRow(page, "gpt-4o").first()).toContainText("$2.50");

  await member.send("PUT", "/api/prices", { model, input: 7, output: 0 });
  await expect(page.getByRole("list", { name: "About the run" })).toContainText("$14.50");
  await expect(stepRow(page, model)).toContainText("$7.00");
});

test("a price typed with a decimal comma or a dollar sign is the price meant", async ({ page, site }) => {
  const model = "typed-by-hand";
  const admin = await site.member("usage", { admin: true });
  await signIn(page, admin, "/admin/prices");
  await page.getByRole("button", { name: "Add a price" }).click();
  await page.getByLabel("Model", { exact: true }).fill(model);
  await page.getByLabel("Input", { exact: true }).pressSequentially("0,5");
  await page.getByLabel("Output", { exact: true }).pressSequentially("$2.50");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: model })).toContainText(/Applies to no recent run.*\$0\.50.*\$2\.50/);
});

test("a row under the pointer ends with its run, and the way back from a run keeps the search", async ({
  page,
  site,
}) => {
  const { project, member } = await newProject(site, "pointer");
  const writer = await (await site.writer(undefined, project)).append(...smallRun().slice(0, -1));
  await Promise.all([page.waitForRequest("**/changes"), signIn(page, member, "/?status=running")]);
  const row = page.getByRole("row").filter({ hasText: "support" });
  await row.hover();
  await expect(row).toContainText("Running");
  await writer.append(event("run_completed"));
  await expect(row).toContainText("Completed");

  await page.goto(`${site.url}/?q=hello&status=completed`, { waitUntil: "load" });
  await page.getByRole("searchbox").press("ArrowDown");
  await row.getByRole("link").click();
  await page.getByRole("main").getByRole("link", { name: "Runs", exact: true }).click();
  await expect(page).toHaveURL(/\/\?q=hello&status=completed$/);
});

test("Connect waits for its own key's run, and the list and overview account for the rest", async ({ page, site }) => {
  const { project, member } = await newProject(site, "connect");
  await exportSpans(await site.ingest(project), span(newTraceId(), 1, { name: "GET /healthz" }));
  await signIn(page, member);
  await page.getByRole("button", { name: "Show them" }).click();
  await expect(page.getByRole("table", { name: "Runs" }).getByRole("link")).toHaveCount(1);

  await page.getByRole("button", { name: "More", exact: true }).click();
  await page.getByRole("menuitem", { name: "Connect" }).click();
  const made = page.waitForResponse("**/keys");
  await page.getByRole("button", { name: "Create a key" }).click();
  const { secret } = await (await made).json();
  await (await site.writer(undefined, project)).append(...smallRun().slice(1));
  await page.waitForResponse("**/connection?key=*");
  await expect(page.getByText("Waiting for a run from the new key")).toBeVisible();
  await new RunWriter(new Client(site.url, secret)).append(event("run_created", { agent: "Triage Agent" }));
  await expect(page.getByRole("link", { name: "Triage Agent" })).toBeVisible();

  await page.goto(`${site.url}/p/${project}?tab=agent`);
  await expect(page.getByRole("table", { name: "Runs by agent" }).getByRole("row")).toContainText([
    "Agent",
    "Triage Agent",
    "Unnamed",
  ]);
  await page.getByText("Unnamed").scrollIntoViewIfNeeded();
});
