import assert from "node:assert/strict";
import { chromium, type Page } from "@playwright/test";
import { signIn } from "../../e2e/support/browser";
import { LAUNCH_OPTIONS } from "../../e2e/support/chromium";
import { feedMarker, pageOf, step } from "../../e2e/support/explorer";
import { event } from "../../e2e/support/writer";
import { startRunglass, using, type Runglass } from "../support/explorer";
import { atMost, figure, under, type Row } from "../support/row";

const FRAMES = 120;
const BATCH = 5000;

/** Groups of ten steps, half of the leaves model calls. */
function stepsOf(count: number): object[] {
  return Array.from({ length: count }, (_, index) => {
    const group = index - (index % 10);
    if (index === group)
      return step("span_recorded", `s${index}`, null, [index, index + 10], { runglass: { name: "turn" } });
    const [type, data] =
      index % 2
        ? ["model_called", { model: "gpt-4o-mini", input_tokens: 90, output_tokens: 9 }]
        : ["tool_called", { tool: "search" }];
    return step(type, `s${index}`, `s${group}`, [index, index + 1], data);
  });
}

async function openRunOf({ site }: Runglass, page: Page, steps: object[]): Promise<void> {
  const run = await (await site.writer()).append(event("run_created"));
  for (let from = 0; from < steps.length; from += BATCH) await run.append(...steps.slice(from, from + BATCH));
  await run.append(event("run_completed"));
  await page.goto(site.url + pageOf(run.id));
  await feedMarker(page).getByText("Ended").waitFor({ timeout: 300_000 });
}

/** The processor time that some work takes on the page's main thread, which other load on the machine barely moves. */
async function mainThreadMs(page: Page, work: () => Promise<unknown>): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const used = async (): Promise<number> =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
  const before = await used();
  await work();
  const ms = ((await used()) - before) * 1000;
  await devtools.detach();
  return ms;
}

async function frameMs(page: Page): Promise<number> {
  const ms = await mainThreadMs(page, () =>
    page.getByRole("tree").evaluate(async (tree, frames) => {
      for (let frame = 0; frame < frames; frame++) {
        tree.scrollTop += 100;
        await new Promise(requestAnimationFrame);
      }
    }, FRAMES),
  );
  assert.equal(await page.getByRole("tree").evaluate((tree) => tree.scrollTop), FRAMES * 100);
  return ms / FRAMES;
}

async function measure(runglass: Runglass, page: Page): Promise<Row[]> {
  await signIn(page, runglass.engineer);
  await openRunOf(runglass, page, stepsOf(1000));
  const short = await frameMs(page);
  await openRunOf(runglass, page, stepsOf(100_000));
  const long = await frameMs(page);
  const rows = await page.getByRole("treeitem").count();

  const result = {
    log: "line of text\n".repeat(800_000),
    rows: Array.from({ length: 400_000 }, (_, id) => ({ id, ok: true })),
  };
  await openRunOf(runglass, page, [step("tool_called", "big", null, [0, 1], { tool: "dump" }, { args: {}, result })]);
  const payload = await mainThreadMs(page, async () => {
    await page.getByRole("treeitem").click();
    await page.getByText("line of text").waitFor({ timeout: 300_000 });
  });

  return [
    atMost(2, {
      work: "Page CPU for a frame of scrolling, 100,000 steps",
      unit: "ms",
      ours: long,
      other: ["1,000 steps", short],
    }),
    under(500, "Rows in the page, 100,000 steps", rows, "rows"),
    { work: "Page CPU to open a 20 MB payload", ours: figure(payload, "ms") },
  ];
}

export async function* measureLargePages(): AsyncGenerator<Row> {
  yield* await using(chromium.launch(LAUNCH_OPTIONS), (browser) =>
    using(startRunglass(), async (runglass) =>
      measure(runglass, await browser.newPage({ viewport: { width: 1360, height: 860 } })),
    ),
  );
}
