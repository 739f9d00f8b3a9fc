import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from "@playwright/test";
import { signIn } from "../../e2e/support/browser";
import { LAUNCH_OPTIONS } from "../../e2e/support/chromium";
import { ingest, startRunglass, using, type Explorer } from "../support/explorer";
import { medians, timed } from "../support/measure";
import { withMlflow } from "../support/mlflow";
import { atMost, type Row } from "../support/row";
import { makeLoad, type Load } from "../support/workload";

interface Visit {
  urlOf(traceId: string): string;
  firstRow(page: Page): Locator;
  storageState?: BrowserContextOptions["storageState"];
}

/** From following a link, with an empty cache, to the first step's row. */
function openOnce(browser: Browser, { urlOf, firstRow, storageState }: Visit, load: Load): Promise<number> {
  return using(browser.newContext({ storageState, viewport: { width: 1360, height: 860 } }), async (context) => {
    const page = await context.newPage();
    return timed(async () => {
      await page.goto(urlOf(load.lastTraceId), { waitUntil: "commit" });
      await firstRow(page).first().waitFor({ timeout: 300_000 });
    });
  });
}

/** Each trace is alone or beside smaller ones when it is opened, since MLflow's page also fetches its neighbours. */
async function openEach(
  browser: Browser,
  explorer: Explorer,
  visit: Visit,
  loads: readonly (readonly [Load, number])[],
  settled?: (loads: Load[]) => Promise<void>,
): Promise<number[]> {
  const times: number[] = [];
  for (const [index, [load, rounds]] of loads.entries()) {
    await ingest(explorer, load, 1);
    await settled?.(loads.slice(0, index + 1).map(([stored]) => stored));
    times.push(...(await medians(rounds, () => openOnce(browser, visit, load))));
  }
  return times;
}

export async function* measureBrowser(): AsyncGenerator<Row> {
  const small = makeLoad({ seed: "small", traces: 1 });
  const large = makeLoad({ seed: "large", traces: 1, spansPerTrace: 10_000 });
  const [ours, mlflow] = await using(chromium.launch(LAUNCH_OPTIONS), async (browser) => [
    await using(startRunglass(), async (runglass) => {
      const page = await browser.newPage();
      await signIn(page, runglass.engineer);
      const storageState = await page.context().storageState();
      await page.close();
      const visit: Visit = {
        urlOf: (id) => `${runglass.site.url}/p/default/runs/${id}`,
        firstRow: (page) => page.getByRole("treeitem"),
        storageState,
      };
      return openEach(
        browser,
        runglass,
        visit,
        [
          [small, 5],
          [large, 5],
        ],
        runglass.settled,
      );
    }),
    await withMlflow((explorer) => {
      const visit: Visit = {
        urlOf: (id) => `${explorer.urls[0]}/#/experiments/0/traces?selectedEvaluationId=tr-${id}`,
        firstRow: (page) => page.getByRole("dialog").getByText(/^chat (gpt|claude)/),
      };
      return openEach(browser, explorer, visit, [
        [small, 3],
        [large, 1],
      ]);
    }),
  ]);
  const [twenty = NaN, tenThousand = NaN] = ours ?? [];
  yield atMost(1 / 5, {
    work: "Link to first row, 20 steps",
    unit: "ms",
    ours: twenty,
    other: ["MLflow", mlflow?.[0]],
  });
  yield atMost(1 / 20, {
    work: "Link to first row, 10,000 steps",
    unit: "ms",
    ours: tenThousand,
    other: ["MLflow", mlflow?.[1]],
  });
  yield atMost(2, {
    work: "The same, against a short run",
    unit: "ms",
    ours: tenThousand,
    other: ["20 steps", twenty],
  });
}
