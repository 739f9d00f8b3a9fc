import { chromium, type Browser, type BrowserContextOptions } from "@playwright/test";
import { signIn } from "../../e2e/support/browser";
import { LAUNCH_OPTIONS } from "../../e2e/support/chromium";
import { ingest, startRunglass, using, type Explorer } from "../support/explorer";
import { openOnce } from "../support/first-row";
import { medians } from "../support/measure";
import { withMlflow } from "../support/mlflow";
import { atMost, type Row } from "../support/row";
import { makeLoad, type Load } from "../support/workload";

interface Visit {
  urlOf(traceId: string): string;
  /** An XPath. */
  rows: string;
  storageState?: BrowserContextOptions["storageState"];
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
    times.push(
      ...(await medians(rounds, () =>
        openOnce(browser, visit.urlOf(load.lastTraceId), visit.rows, { storageState: visit.storageState }),
      )),
    );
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
        rows: '//*[@role="treeitem"]',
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
        rows: '//*[@role="dialog"]//*[starts-with(text(), "chat gpt") or starts-with(text(), "chat claude")]',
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
