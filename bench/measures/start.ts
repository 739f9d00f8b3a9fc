import assert from "node:assert/strict";
import { Site } from "../../e2e/support/site";
import { until } from "../../e2e/support/wait";
import { using } from "../support/explorer";
import { medians, timed } from "../support/measure";
import { withMlflow } from "../support/mlflow";
import { atMost, type Row } from "../support/row";

function runglassStart(): Promise<number> {
  return using(Site.create({ DATABASE_URL: undefined }), (site) =>
    timed(async () => {
      site.server = site.spawn(["serve"]);
      const page = await until(() => fetch(`${site.url}/sign-in`).catch(() => null), "the first page");
      assert.match(await page.text(), /Sign in/);
    }),
  );
}

async function mlflowStart(): Promise<number> {
  const start = performance.now();
  return (await withMlflow(async () => performance.now() - start)) ?? NaN;
}

export async function* measureStart(): AsyncGenerator<Row> {
  const [ours = NaN, mlflow] = await medians(3, runglassStart, mlflowStart);
  yield atMost(1 / 5, {
    work: "Start to first page, empty database",
    unit: "ms",
    ours,
    other: ["MLflow", mlflow || undefined],
  });
}
