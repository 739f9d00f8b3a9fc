import { readFile } from "node:fs/promises";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { LangChainTracer } from "@langchain/core/tracers/tracer_langchain";
import { END, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import type { Locator, Page } from "@playwright/test";
import { Client } from "langsmith";
import { expect, signIn, test } from "../support/browser";
import { consoleErrors, expectAccessible, secondsIn } from "../support/explorer";
import { tell } from "../support/finding";
import { runPlantedFaults } from "../support/planted-faults";
import { Site, type Member } from "../support/site";
import { exportSpans, newTraceId, span } from "../support/spans";
import { startReceiver } from "../support/webhook";
import { event } from "../support/writer";

let site: Site, admin: Member, support: Member;
test.beforeAll(async () => {
  site = await Site.start({ RUNGLASS_ALERT_HOSTS: "127.0.0.1" });
  [admin, support] = [await site.member("bodies", { admin: true }), await site.member("names")];
  await runPlantedFaults(site.url, (await site.ingest()).token);
});
test.afterAll(() => site.close());

const rowsOf = (page: Page, table: string) => page.getByRole("table", { name: table }).locator("tbody tr");
const overflow = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test("the planted problems lead to their runs, and are resolved from the keyboard", async ({ page }) => {
  const errors = consoleErrors(page);
  await signIn(page, admin, "/p/default/problems");
  await expect(rowsOf(page, "Problems")).toHaveText([
    /^TimeoutError in find_order/,
    /^PermissionDeniedError in gpt-4o-mini/,
    /^TypeError in retrieve/,
  ]);
  await expectAccessible(page);
  for (const key of ["j", "j", "?"]) await page.keyboard.press(key);
  await page.getByRole("dialog").press("Escape");
  await expect(page.getByRole("link", { name: "PermissionDeniedError in" })).toBeFocused();
  await page.keyboard.press("r");
  await expect(page.getByRole("button", { name: "Resolved 1" })).toBeVisible();

  await page.getByRole("link", { name: "TimeoutError in find_order" }).click();
  await expect(page.getByRole("list", { name: "Messages" })).toHaveText("No answer for <value> after <number> ms3");
  await expect(page.getByRole("list", { name: "Runs" }).getByRole("link")).toHaveCount(3);
  await expectAccessible(page);
  await page.getByRole("list", { name: "Releases" }).getByRole("link", { name: "1.1" }).click();
  await expect(rowsOf(page, "Runs")).toHaveText([/timeout 333/, /timeout 22/]);
  expect(errors).toEqual([]);
});

test("a problem whose agent and step have hidden names gives them at bodies alone", async ({ page }) => {
  const project = "desk";
  await site.addProject(project);
  const [engineer, colleague] = [await site.member("bodies", { project }), await site.member("names", { project })];
  const failed = event("step_failed", { span_id: "s1", name: "Check Stock", error: "TimeoutError: no answer" });
  const created = event("run_created", { agent: "desk@example.com" });
  await (
    await site.writer(undefined, project)
  ).append(created, failed, event("run_failed", { error: "TimeoutError: no answer" }));
  const [{ id }] = (await engineer.json(`/api/projects/${project}/problems`)).problems;

  await signIn(page, engineer, `/p/${project}/problems/${id}`);
  await expect(page.getByRole("list", { name: "Runs" })).toContainText("In Check Stock");
  await expect(page.getByText("A problem is named from what every level shows")).toBeVisible();
  await expect(page.getByText("Agent of the latest runs").locator("..")).toContainText("desk@example.com");
  await signIn(page, colleague, `/p/${project}/problems/${id}`);
  await expect(page.getByRole("list", { name: "Runs" }).getByRole("link")).toHaveCount(1);
  await expect(page.getByRole("main")).not.toContainText(/Check Stock|desk@/);
});

test("each planted flag is a badge that leads to its step, and the graph follows the player", async ({ page }) => {
  await signIn(page, admin, "/?status=completed");
  await expect(rowsOf(page, "Runs").locator("a:has(.lucide-flag)")).toHaveText([
    "Loop",
    "Empty answer",
    "Empty retrieval",
    "Cut short",
    "Step failed",
  ]);
  await page.getByRole("link", { name: "Loop", exact: true }).click();
  await expect(page.getByRole("region", { name: "Step details" }).getByRole("heading", { level: 2 })).toHaveText(
    "find_order",
  );

  await page.getByRole("tab", { name: "Graph" }).click();
  const node = page.getByRole("group", { name: "Graph" }).getByRole("button", { name: "find_order" });
  await expect(node).toContainText("5×");
  await expectAccessible(page);
  await page.getByRole("slider", { name: "Moment" }).press("Home");
  await expect(node).toContainText("Not reached yet");
});

test("an end user leads to their threads, and a thread reads as one conversation", async ({ page }) => {
  const errors = consoleErrors(page);
  await signIn(page, admin, "/p/default/users");
  await page.getByRole("link", { name: "user 0" }).click();
  await expect(rowsOf(page, "Threads")).toHaveCount(3);
  await expectAccessible(page);

  // On a phone the bar's buttons share a line, and a thread's id leaves the width to its title.
  await page.setViewportSize({ width: 375, height: 720 });
  const topOf = async (part: Locator) => (await part.boundingBox())?.y ?? NaN;
  expect(await topOf(page.getByRole("link", { name: "All their runs" }))).toBe(
    await topOf(page.getByRole("button", { name: /^Period/ })),
  );
  const thread = rowsOf(page, "Threads").first();
  expect(await topOf(thread.locator(".font-mono:visible"))).toBeGreaterThan(
    (await topOf(thread.getByRole("link"))) + 16,
  );
  await page.getByRole("link", { name: "good", exact: true }).click();
  await expect(page.getByRole("region", { name: "Conversation" })).toContainText(
    /good.*It has shipped\..*good again.*It has shipped\./,
  );
  await expectAccessible(page);
  expect(errors).toEqual([]);
});

test("the overview filters, breaks down, downloads, and its graph leads to the runs", async ({ page }) => {
  const errors = consoleErrors(page);
  await signIn(page, admin, "/overview?status=failed&tab=release");
  await expect(rowsOf(page, "Runs by release")).toHaveText([/^1\.15/, /^1\.01/]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download CSV" }).click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toMatch(/name,runs,failed.*\n1\.1,5,5,.*\n1\.0,1,1,/s);
  await page.getByRole("tab", { name: "Graph" }).click();
  await page.getByRole("button", { name: "find_order" }).click();
  await expect(rowsOf(page, "Runs")).toHaveCount(3);
  expect(errors).toEqual([]);
});

test("Back undoes the overview's filter, period and tab, one at a time", async ({ page }) => {
  await signIn(page, admin, "/overview?status=failed&tab=release");
  const rows = rowsOf(page, "Runs by release");
  await expect(rows).toHaveText([/^1\.15/, /^1\.01/]);
  const remove = page.getByRole("button", { name: "Remove the filter on status" });
  const period = page.getByRole("group", { name: "Period" }).getByRole("button").nth(3);
  await remove.click();
  await expect(rows).not.toHaveText([/^1\.15/, /^1\.01/]);
  await period.click();
  await page.getByRole("tab", { name: "Graph" }).click();
  await expect(page.getByRole("group", { name: "Graph" })).toBeVisible();

  await page.goBack();
  await expect(page.getByRole("tab", { name: "Release" })).toHaveAttribute("aria-selected", "true");
  await expect(period).toHaveAttribute("aria-pressed", "true");
  await page.goBack();
  await expect(period).toHaveAttribute("aria-pressed", "false");
  await expect(remove).toHaveCount(0);
  await page.goBack();
  await expect(remove).toBeVisible();
  await expect(rows).toHaveText([/^1\.15/, /^1\.01/]);
});

test("arrows pass over the overview's tabs, and only the chosen one is a place to go back from", async ({ page }) => {
  await signIn(page, admin, "/overview");
  await page.getByRole("tab", { name: "By model" }).focus();
  for (const name of ["By agent", "By tool"]) {
    await page.keyboard.press("ArrowRight");
    await expect(page.getByRole("tab", { name })).toBeFocused();
  }
  await page.keyboard.press("Enter");
  await expect(rowsOf(page, "Runs by tool")).toHaveText([/^find_order/]);
  await page.goBack();
  await expect(page).toHaveURL(/overview$/);
});

test("a model whose refused calls name no snapshot has one rate of failure", async ({ page }) => {
  const project = "snapshots";
  await site.addProject(project);
  const id = newTraceId();
  const asked = { "gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4o" };
  const answered = { parent: 1, attributes: { ...asked, "gen_ai.response.model": "gpt-4o-2024-08-06" } };
  const refused = { parent: 1, attributes: asked, status: { code: 2, message: "RateLimitError: Slow down" } };
  const calls = [refused, answered, answered, answered].map((call, at) => span(id, at + 2, call));
  await exportSpans(await site.ingest(project), ...calls, span(id, 1));
  await signIn(page, await site.member("names", { project }), "/overview?since=2026-09-01&until=2026-10-01");
  await expect(rowsOf(page, "Runs by model").locator("td:nth-child(4)")).toHaveText([
    "1all gpt-4o: 25%",
    "0all gpt-4o: 25%",
  ]);
});

test("a period holds from a problem or an end user to the runs that were counted", async ({ page }) => {
  const project = "night";
  await site.addProject(project);
  for (const at of [0, 3600])
    await tell(site, `night-${at}`, { at, error: "KeyError: a", about: { user: "Doe, Jo/1%" } }, project);
  const since = `since=${secondsIn(1800)}`;
  await signIn(page, await site.member("bodies", { project }), `/p/${project}/problems?${since}`);
  await page.getByRole("link", { name: "KeyError in lookup" }).click();
  await page.getByRole("link", { name: "Doe, Jo/1% 1" }).click();
  await expect(rowsOf(page, "Runs")).toHaveCount(1);

  await page.goto(`${site.url}/p/${project}/users?${since}`);
  await page.getByRole("link", { name: "Doe, Jo/1%" }).click();
  await expect(page.getByRole("main")).toContainText("1 run · 1 failed");
  await page.getByRole("link", { name: "Their runs in this period" }).click();
  await expect(rowsOf(page, "Runs")).toHaveCount(1);
});

for (const [path, table, wanted] of [
  ["threads", "Threads", "chat 0"],
  ["users", "End users", "user 0"],
] as const) {
  test(`Back undoes a search among ${path}, in the box too`, async ({ page }) => {
    await signIn(page, admin, `/p/default/${path}`);
    const [rows, box] = [rowsOf(page, table), page.getByRole("searchbox")];
    await expect(rows.nth(1)).toBeVisible();
    const count = await rows.count();
    await box.fill(wanted);
    await box.press("Enter");
    await expect(rows).toHaveCount(1);
    await page.goBack();
    await expect(rows).toHaveCount(count);
    await expect(box).toHaveValue("");
    await page.goForward();
    await expect(box).toHaveValue(wanted);
  });
}

test("Back undoes a choice among problems", async ({ page }) => {
  await signIn(page, admin, "/p/default/problems");
  await expect(rowsOf(page, "Problems").first()).toBeVisible();
  await page
    .getByRole("button", { name: /^Ignored/ })
    .first()
    .click();
  await expect(page).toHaveURL(/state=ignored/);
  await page.goBack();
  await expect(page).toHaveURL(/problems$/);
  await expect(page.getByRole("button", { name: /^Open/ }).first()).toHaveAttribute("aria-pressed", "true");
});

test("Back undoes a filter of the list", async ({ page }) => {
  await signIn(page, admin, "/?status=failed");
  const remove = page.getByRole("button", { name: "Remove the filter on status" });
  await expect(rowsOf(page, "Runs")).toHaveCount(6);
  await expect(async () => {
    await remove.click({ timeout: 1000 });
    await expect(remove).toHaveCount(0, { timeout: 2000 });
  }).toPass();
  await expect(page).not.toHaveURL(/status/);
  await page.goBack();
  await expect(remove).toBeVisible();
  await expect(rowsOf(page, "Runs")).toHaveCount(6);
});

test("a view that is saved for the project opens for a colleague", async ({ page, browser }) => {
  await signIn(page, admin, "/?project=default&status=failed&not_tool=find_order");
  await expect(async () => {
    await page.getByRole("button", { name: "Views" }).click();
    await page.getByRole("menuitem", { name: "Save this view" }).click({ timeout: 1000 });
  }).toPass();
  await page.getByLabel("Name", { exact: true }).fill("Early failures");
  await page.getByLabel("For the whole project").check();
  await page.getByRole("button", { name: "Save view" }).click();
  await expect(page.getByRole("button", { name: "Early failures" })).toBeVisible();

  const theirs = await browser.newPage();
  await Promise.all([theirs.waitForRequest("**/changes"), signIn(theirs, support)]);
  await theirs.getByRole("button", { name: "Views" }).click();
  await theirs.getByRole("menuitem", { name: "Early failures" }).click();
  await expect(rowsOf(theirs, "Runs")).toHaveText([
    /In retrieve: TypeError/,
    /PermissionDeniedError/,
    /PermissionDeniedError/,
  ]);
  await theirs.close();

  await page.getByRole("button", { name: "Early failures" }).click();
  await page.getByRole("menuitem", { name: "Rename or share" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Mine alone");
  await page.getByLabel("For the whole project").uncheck();
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByRole("button", { name: "Mine alone" })).toBeVisible();
  expect((await support.json("/api/views")).views).toEqual([]);
});

test("a node of the summed graph leads to its own runs under a filter of its kind", async ({ page }) => {
  const project = "two-tools";
  await site.addProject(project);
  for (const tools of [["search"], ["refund"], ["search", "refund"]]) {
    const calls = tools.map((tool) => event("tool_called", { span_id: tool, tool }));
    await (await site.writer(undefined, project)).append(event("run_created"), ...calls, event("run_completed"));
  }
  await signIn(page, await site.member("names", { project }), "/overview?tab=graph&tool=refund");
  await page.getByRole("button", { name: "search 1×" }).click();
  for (const name of ["Tool refund", "Place in graph search"])
    await expect(page.getByRole("button", { name })).toBeVisible();
  await expect(rowsOf(page, "Runs")).toHaveCount(1);
});

test("a mistake in an address is named, and left out without the rest", async ({ page }) => {
  const [{ id }] = (await admin.json("/api/projects/default/problems")).problems;
  await signIn(page, admin);
  for (const [path, mistake, words] of [
    ["/?tool=find_order", "cursor=x", "cursor in the address: leads to no page of this list."],
    ["/?tool=find_order", "limit=0", "limit in the address: must be a whole number from 1 to 200."],
    ["/overview?tab=tool", "status=bad", "status in the address: must be one of running,"],
    ["/p/default?tab=tool", "min_tokens=x", "min_tokens in the address: must be a number."],
    ["/p/default/problems?state=ignored", "since=monday", "since in the address: must be an ISO 8601 date"],
    [`/p/default/problems/${id}?range=7d`, "until=x", "until in the address: must be an ISO 8601 date"],
    ["/p/default/threads?range=7d", "sort=x", "sort in the address: must be one of last, runs, failed, cost."],
    ["/p/default/users?sort=runs", "cursor=x", "cursor in the address: leads to no page of this list."],
    ["/p/default/users/threads?user=ann", "sort=x", "sort in the address: must be one of last,"],
  ] as const) {
    await page.goto(`${site.url}${path}&${mistake}`);
    await expect(page.getByText(words)).toBeVisible();
    await page.getByRole("link", { name: "Go on without it" }).click();
    await expect(page).toHaveURL(site.url + path);
    await expect(page.getByText(words)).toHaveCount(0);
  }
});

test("an address that is only odd or stale gets a sensible page", async ({ page }) => {
  await signIn(page, admin, "/overview?by=score.x");
  await expect(page.getByLabel("Score’s name")).toHaveValue("x");
  for (const [path, shown] of [
    ["/overview?by=release", page.getByRole("table", { name: "Runs by release" })],
    ["/overview?name=x&min_tokens=0&min_tokens=1", page.getByRole("tab", { name: "By model" })],
    ["/overview?tab=metadata&key=a%3Db", page.getByText("Type the key alone")],
    ["/overview?since=2999-01-01", page.getByText("No runs in this period")],
    ["/p/default/problems?cursor=0-ff", page.getByText("The list ends before this page")],
    ["/p/default/threads?cursor=999", page.getByText("The list ends before this page")],
    ["/p/default/users?cursor=999", page.getByText("The list ends before this page")],
  ] as const) {
    await page.goto(site.url + path);
    await expect(shown).toBeVisible();
    await expect(page.getByRole("button", { name: "Try again" })).toHaveCount(0);
  }
  await page.getByRole("button", { name: "First page" }).press("Enter");
  await expect(page.locator("main :focus table")).toBeVisible();
});

test("views that differ in their columns alone are told apart", async ({ page }) => {
  const reader = await site.member("bodies");
  for (const view of [{ name: "Plain" }, { name: "Who", columns: ["user"] }])
    await reader.send("POST", "/api/views", { project: "default", filter: { flag: "loop" }, ...view });
  await Promise.all([page.waitForRequest("**/changes"), signIn(page, reader)]);
  for (const [from, to, heads] of [
    ["Views", "Who", 1],
    ["Who", "Plain", 0],
  ] as const) {
    await page.getByRole("button", { name: from, exact: true }).click();
    await page.getByRole("menuitem", { name: to }).click();
    await expect(page.getByRole("button", { name: to, exact: true })).toBeVisible();
    await expect(page.getByRole("columnheader", { name: "End user" })).toHaveCount(heads);
  }
});

test("a view saved on a Monday keeps this week apart from today", async ({ page }) => {
  const reader = await site.member("names");
  await page.clock.setFixedTime(new Date(2025, 8, 8, 12));
  const since = new Date(2025, 8, 8).toISOString();
  await Promise.all([page.waitForRequest("**/changes"), signIn(page, reader, `/?since=${since}`)]);
  await page.getByRole("button", { name: "Views" }).click();
  await page.getByRole("menuitem", { name: "Save this view" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Weekly");
  await page.getByRole("dialog").getByLabel("Period").selectOption("This week");
  await page.getByRole("button", { name: "Save view" }).click();
  await expect(page.getByRole("button", { name: "Weekly" })).toBeVisible();
  expect((await reader.json("/api/views")).views).toContainEqual(expect.objectContaining({ range: "week" }));
});

test("a period names its year and a zone that holds for it, and takes its ends in any order", async ({ browser }) => {
  const page = await browser.newPage({ timezoneId: "America/Santiago" });
  await signIn(page, support, "/overview");
  await expect(page.getByText("in Santiago time")).toBeVisible();
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("option", { name: "Time" }).click();
  await page.getByLabel("From", { exact: true }).fill("2025-09-08T00:00");
  await page.getByLabel("Before").fill("2025-09-05T00:00");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByRole("button", { name: /^Time Sep 5, 2025.*00:00 to Sep 8, 2025/ })).toBeVisible();
  await page.close();
});

test("a filter's value that the level hides is not taken for one that no run has", async ({ page }) => {
  await signIn(page, support, "/?flag=loop&flag=cut_short");
  await expect(rowsOf(page, "Runs")).toHaveCount(1);
  await expect(page.getByRole("note")).toHaveText("Your level hides the flag “Loop”, so no run is found by that.");
  await page.goto(`${site.url}/p/default?not_thread=chat+1`);
  await expect(page.getByText("Where your level hides the thread “chat 1”")).toBeVisible();
});

test("a thread explains its client's caveat once, and marks each reply that has it", async ({ page }) => {
  const project = "caveats";
  await site.addProject(project);
  const reader = await site.member("bodies", { project });
  const client = new Client({ apiUrl: `${site.url}/langsmith`, apiKey: (await site.ingest(project)).token });
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("reply", () => ({ messages: [{ role: "assistant", content: "Hello." }] }))
    .addEdge(START, "reply")
    .addConditionalEdges("reply", () => "done", { done: END })
    .compile({ checkpointer: new MemorySaver() });
  for (const content of ["one", "two", "three"]) {
    const config = { configurable: { thread_id: "chat" }, callbacks: [new LangChainTracer({ client })] };
    await graph.invoke({ messages: [{ role: "user", content }] }, config);
  }
  await awaitAllCallbacks();
  await client.awaitPendingTraceBatches();
  const [{ id }] = (await reader.json(`/api/projects/${project}/threads`)).threads;
  await signIn(page, reader, `/p/${project}/threads/${id}`);
  await expect(page.getByText("returned after “reply”")).toHaveCount(3);
  await expect(page.getByText("static breakpoint")).toHaveCount(1);
});

test("earlier runs of a thread come in above the one that was being read", async ({ page }) => {
  const project = "long";
  await site.addProject(project);
  for (let at = 0; at < 35; at++) await tell(site, `turn-${at}`, { at, about: { thread_id: "long" } }, project);
  await signIn(page, await site.member("bodies", { project }), `/p/${project}/threads/long`);
  await page.getByRole("button", { name: "Show earlier runs (15 left)" }).click();
  const links = page.getByRole("link", { name: "Open this run" });
  await expect(links).toHaveCount(35);
  await expect(links.nth(15)).toBeInViewport();
  await expect(links.nth(15)).toBeFocused();
});

test("at names on a phone, each page fits and says what is hidden", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 720 });
  await signIn(page, support, "/p/default/problems");
  await expect(rowsOf(page, "Problems").getByText("support · Last seen").first()).toBeVisible();
  await page.getByRole("link", { name: "TimeoutError in find_order" }).click();
  await expect(page.getByText("Its messages and end users are hidden at the names level.")).toBeVisible();
  expect(await overflow(page)).toBe(0);
  await page.goto(`${site.url}/p/default/threads`);
  await rowsOf(page, "Threads").getByRole("link").first().click();
  await expect(page.getByText("The words of this conversation are hidden")).toBeVisible();
  expect(await overflow(page)).toBe(0);
  await page.goto(`${site.url}/p/default/users`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("End users are hidden at the names level");
});

test("at names a thread says what each run did, and J and Enter open one", async ({ page }) => {
  const { runs } = await support.json("/api/runs?tool=find_order&status=failed");
  await signIn(page, support, `/p/default/threads/${runs[0].thread}`);
  await expect(page.getByRole("list", { name: "Runs" }).getByRole("listitem")).toHaveText([
    /find_order.*In find_order: TimeoutError/,
    /In gpt-4o-mini: PermissionDeniedError/,
  ]);
  for (const key of ["j", "Enter"]) await page.keyboard.press(key);
  await expect(page).toHaveURL(new RegExp(`/runs/${runs[0].id}`));
});

test("the summed graph turns to fit a narrow window", async ({ page }) => {
  await page.setViewportSize({ width: 900, height: 720 });
  await signIn(page, support, "/overview?tab=graph");
  const box = page.getByRole("region", { name: "The agent’s graph" });
  await expect(box.getByRole("button", { name: "find_order" })).toBeVisible();
  expect(await box.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await page.setViewportSize({ width: 320, height: 2000 });
  await page.reload();
  await expect(page.getByRole("tab", { name: "Graph" })).toBeInViewport({ ratio: 0.9 });
});

test("a run with neither title nor agent goes by its tools", async ({ page }) => {
  const call = event("tool_called", { span_id: "a1", tool: "find_order" });
  await (await site.writer("nameless")).append(event("run_created"), call, event("run_completed"));
  await signIn(page, support, "/?q=nameless");
  await expect(rowsOf(page, "Runs").getByRole("link")).toHaveText("find_order nameless");
});

test("long names that differ only at their ends are told apart in the graph", async ({ page, freshSite }) => {
  const tools = ["search_customer_order_history_by_email", "search_customer_order_history_by_phone"];
  const calls = tools.map((tool) => event("step_failed", { span_id: tool, tool, error: "No such customer" }));
  await (await freshSite.writer("long")).append(...calls, event("run_completed"));
  await signIn(page, await freshSite.member("bodies"), "/p/default/runs/long?view=graph");
  for (const tool of tools) {
    const node = page.getByRole("group", { name: "Graph" }).getByRole("button", { name: tool });
    const shown = node.getByText(tool.slice(-16), { exact: true });
    await expect(shown).toBeVisible();
    expect(await shown.evaluate((line) => line.scrollWidth - line.clientWidth)).toBe(0);
    expect(await node.evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  }

  // These calls have no timing, and the summed graph puts no dash in its place.
  await page.goto(`${freshSite.url}/overview?tab=graph`);
  await expect(page.getByRole("button", { name: tools[0] }).getByText("1×")).toHaveText("1×");
});

test("the graph follows a live run", async ({ page }) => {
  const [writer, call] = [await site.writer("under-way"), { span_id: "a1", tool: "find_order" }];
  await writer.append(event("run_created"), event("step_started", call));
  await signIn(page, support, "/p/default/runs/under-way?view=graph");
  const node = page.getByRole("group", { name: "Graph" }).getByRole("button", { name: "find_order" });
  await expect(node).toContainText("1× · running");
  await writer.append(event("tool_called", call), event("tool_called", { ...call, span_id: "a2" }));
  await expect(node).toContainText(/2× · ≥\d/);
});

test("an admin adds an alert and tests it, and a new problem reaches it across a restart", async ({ page }) => {
  const receiver = await startReceiver();
  await Promise.all([page.waitForRequest("**/inbox"), signIn(page, admin, "/p/default/alerts")]);
  await page.getByRole("button", { name: "New alert" }).click();
  await page.setViewportSize({ width: 375, height: 440 });
  await page.getByLabel("Webhook address").fill(receiver.url.replace("http", "ftp"));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toBeInViewport();
  await page.getByLabel("Webhook address").fill(`${receiver.url}/hook`);
  await page.getByRole("button", { name: "Add alert" }).click();
  await expect(page.getByRole("dialog")).toContainText("whsec_");
  await page.getByRole("button", { name: "Done" }).click();
  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByRole("list", { name: "Alerts" })).toContainText("Delivered");
  await expectAccessible(page);

  await (await site.writer()).append(event("run_created"), event("run_failed", { error: "RangeError: too far" }));
  await site.stop("SIGKILL");
  await site.serve();
  await expect
    .poll(() => receiver.messagesTo("/hook").map(({ text }) => text))
    .toEqual([expect.stringContaining("A test"), expect.stringContaining("RangeError")]);

  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByRole("list", { name: "Alerts" })).toContainText("Paused");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("New webhook address").fill(`${receiver.url}/moved`);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("list", { name: "Alerts" })).not.toContainText("Paused");

  // An admin with no level may not read the log.
  const outsider = await site.member(null, { admin: true });
  await Promise.all([page.waitForRequest("**/inbox"), signIn(page, outsider, "/p/default/alerts")]);
  await expect(page.getByRole("list", { name: "Alerts" })).not.toContainText("Delivered");
  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByRole("list", { name: "Alerts" })).toContainText("Delivered");
  await expect(page.getByRole("button", { name: "Edit" })).toHaveCount(0);
  expect(receiver.messagesTo("/moved")).toHaveLength(1);

  await page.getByRole("button", { name: "Remove", exact: true }).press("Enter");
  await page.getByRole("button", { name: "Remove alert" }).press("Enter");
  await expect(page.getByText("No alerts yet")).toBeVisible();
  await expect(page.getByRole("main")).toBeFocused();
  receiver.close();
});
