import type { Page } from "@playwright/test";
import { expect, signIn, test } from "../support/browser";
import { feedMarker, pageOf, stepRow } from "../support/explorer";
import { Site } from "../support/site";
import { wiretap } from "../support/wiretap";
import { event, piece, smallRun } from "../support/writer";

const begun = [event("run_created", { agent: "support" }), event("step_started", { span_id: "a", model: "small-1" })];
const answered = (response: string) => [
  event("model_called", { span_id: "a", model: "small-1", input_tokens: 9, output_tokens: 2 }, { response }),
  event("run_completed"),
];

// A headless browser's tabs are always visible, so the page is told otherwise.
function setVisibility(page: Page, state: DocumentVisibilityState) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, state);
}

test("steps tick, and each answer is typed into its own step", async ({ page, site }) => {
  const run = await (await site.writer()).append(...begun, event("step_started", { span_id: "b", model: "large-2" }));
  await signIn(page, await site.member("bodies"), pageOf(run.id));
  await expect(feedMarker(page)).toHaveText("Live");
  const small = stepRow(page, "small-1");
  await expect(small).not.toHaveText(await small.innerText(), { useInnerText: true });

  await run.append(piece("a", "Hel"), piece("b", "Other"), piece("a", "lo \ud83d"));
  await expect(small).toContainText("Hello");
  await expect(stepRow(page, "large-2")).toContainText("Other");
  await expect(page.getByRole("main")).not.toContainText("\ufffd");

  await run.append(piece("a", "\ude42"), ...answered("Hello 🙂 there"));
  await expect(feedMarker(page)).toHaveText("Ended");
  await expect(page.getByRole("list", { name: "About the run" })).toContainText(/Completed.*11 tokens/);
  await expect(page.getByRole("region", { name: "Run summary" })).toContainText("Hello 🙂 there");
  await expect(stepRow(page, "large-2").getByRole("img", { name: "No end recorded" })).toBeVisible();
});

test("the view follows the tail until the reader scrolls", async ({ page, site }) => {
  const tools = (from: number) =>
    Array.from({ length: 80 }, (_, index) =>
      event("tool_called", { span_id: `t${from + index}`, tool: `tool_${from + index}` }),
    );
  const run = await (await site.writer()).append(event("run_created"), ...tools(100));
  await signIn(page, await site.member("names"), pageOf(run.id));
  await expect(stepRow(page, "tool_179")).toBeInViewport();

  await page.getByRole("tree").hover();
  await page.mouse.wheel(0, -5000);
  await expect(stepRow(page, "tool_100")).toBeInViewport();
  await run.append(...tools(200));
  await expect(stepRow(page, "tool_100")).toHaveAttribute("aria-setsize", "160");
  await expect(stepRow(page, "tool_100")).toBeInViewport();

  await page.getByRole("button", { name: "Follow" }).click();
  await run.append(...tools(300));
  await expect(stepRow(page, "tool_379")).toBeInViewport();
});

test("a hidden tab releases its connection, and catches up on return", async ({ page, site }) => {
  const run = await (await site.writer()).append(...begun, piece("a", "one "));
  await signIn(page, await site.member("bodies"));
  const tap = await wiretap(site.url);

  for (const [path, stream] of [
    ["/", "/changes"],
    [pageOf(run.id), "/feed"],
  ] as const) {
    await page.goto(tap.url + path);
    await expect.poll(() => tap.openTo(stream)).toBe(1);
    if (stream === "/feed") await expect(stepRow(page, "small-1")).toContainText("one");
    await setVisibility(page, "hidden");
    await expect.poll(() => tap.openTo(stream)).toBe(0);
  }

  await run.append(piece("a", "two"));
  await setVisibility(page, "visible");
  await expect(page.getByRole("region", { name: "Run summary" }).getByText("one two", { exact: true })).toBeVisible();
  expect(tap.paths.findLast((path) => path.includes("/feed"))).toContain("after=3");
  tap.close();
});

test("open pages carry on by themselves after the server is killed", async ({ page, context, freshSite: site }) => {
  const run = await (await site.writer()).append(...begun, piece("a", "before "));
  await signIn(page, await site.member("bodies"), pageOf(run.id));
  await expect(stepRow(page, "small-1")).toContainText("before");
  const list = await context.newPage();
  await Promise.all([list.waitForResponse("**/changes"), list.goto(site.url)]);

  await site.stop("SIGKILL");
  await expect(feedMarker(page)).toHaveText("Reconnecting");
  await expect(list.getByText("Reconnecting")).toBeVisible();

  await site.serve();
  await run.append(piece("a", "after"));
  await expect(
    page.getByRole("region", { name: "Run summary" }).getByText("before after", { exact: true }),
  ).toBeVisible();
  await run.append(...answered("before after"));
  await expect(feedMarker(page)).toHaveText("Ended");
  await expect(page.getByRole("treeitem")).toHaveCount(1);
  await expect(list.getByRole("row").filter({ hasText: "support" })).toContainText("Completed");
});

test("a silent run is marked stalled, and new data revives it", async ({ page }) => {
  const site = await Site.start({ RUNGLASS_STALL_SECONDS: "2" });
  try {
    const run = await (await site.writer()).append(...begun);
    await signIn(page, await site.member("usage"), pageOf(run.id));
    await expect(feedMarker(page)).toHaveText("Stalled");
    await expect(stepRow(page, "small-1").getByRole("img", { name: "No end recorded" })).toBeVisible();

    await run.append(...answered("late"));
    await expect(page.getByRole("list", { name: "About the run" })).toContainText("Completed");
  } finally {
    await site.close();
  }
});

test("the list gains and updates rows, but not under the pointer", async ({ page, freshSite: site }) => {
  await signIn(page, await site.member("usage"));
  await expect(page.getByRole("heading", { name: "No runs yet" })).toBeVisible();
  await page.mouse.move(0, 0);

  const first = await (await site.writer("first")).append(...begun);
  const rows = page.locator("tbody").getByRole("row");
  await expect(rows).toHaveText([/Running.*first/]);

  await rows.first().hover();
  await (await site.writer("second")).append(...smallRun());
  await first.append(...answered("done"));
  await expect(page.getByRole("button", { name: "1 new run" })).toBeVisible();
  await expect(rows).toHaveText([/Completed.*first/]);

  await page.mouse.move(0, 0);
  await expect(rows).toHaveText([/second/, /first/]);
});
