import * as z from "zod";
import type { Act } from "../../access/audit-log";
import { changeAccess, requireAdmin } from "../../access/change";
import { levelsOf } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database, type Tx, type Rows } from "../../db/client";
import { calledAt } from "../../index/names";
import { summaryOf } from "../../index/stored-summary";
import { reaches } from "../../levels/level";
import { callsWithTokens, costOf } from "../../outline/totals";
import { queueJob } from "../../store/jobs/job";
import { finishJob } from "../../store/jobs/runner";
import { repricing } from "./repricing";

const RECENT_RUNS = 500;

const dollars = z.number("must be a number of dollars").min(0, "must be 0 or more").max(1_000_000);

export const modelName = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,256}$/u, "must be a model's name as runs show it, of at most 256 characters");

export const ownPrice = z
  .object({
    model: modelName,
    input: dollars,
    output: dollars,
    cache_read: dollars.nullable().default(null).describe("The input price applies if this is null."),
    cache_write: dollars.nullable().default(null),
  })
  .describe("US dollars for a million tokens.");

export const priceList = z.object({
  prices: z.array(ownPrice),
  unpriced: z.array(z.string()).describe("Models with no price in the recent runs whose usage you may see."),
});

export type OwnPrice = z.infer<typeof ownPrice>;
export type PriceList = z.infer<typeof priceList>;

type RecentRun = Pick<Rows.Run, "project" | "listedAt" | "summary">;

/** Project by project, since no index holds the runs of several by time. */
async function recentRuns(projects: readonly string[]): Promise<RecentRun[]> {
  const db = await database();
  let recent: RecentRun[] = [];
  for (const project of projects) {
    const own = await db.run.findMany({
      where: { project, hidden: false, sample: false, listedAt: { gt: recent[RECENT_RUNS - 1]?.listedAt } },
      select: { project: true, listedAt: true, summary: true },
      orderBy: { listedAt: "desc" },
      take: RECENT_RUNS,
    });
    recent = [...recent, ...own].sort((left, right) => (left.listedAt < right.listedAt ? 1 : -1)).slice(0, RECENT_RUNS);
  }
  return recent;
}

async function unpricedModels(viewer: Viewer): Promise<string[]> {
  const levels = await levelsOf(viewer);
  const projects = [...levels].flatMap(([name, level]) => (reaches(level, "usage") ? [name] : []));
  const runs = await recentRuns(projects);
  const unpriced = runs.flatMap((run) => {
    const summary = summaryOf(run);
    const { names } = calledAt(summary, "model", levels.get(run.project) ?? "names");
    const entries = summary.totals.filter((entry) => callsWithTokens(entry) > 0 && costOf([entry]).usd === null);
    return names.filter((name) => entries.some(({ model }) => model === name));
  });
  return [...new Set(unpriced)].sort();
}

export async function listPrices(viewer: Viewer): Promise<PriceList> {
  requireAdmin(viewer);
  const rows = await (await database()).ownPrice.findMany({ orderBy: { model: "asc" } });
  return {
    prices: rows.map(({ cacheRead, cacheWrite, ...row }) => ({
      ...row,
      cache_read: cacheRead,
      cache_write: cacheWrite,
    })),
    unpriced: await unpricedModels(viewer),
  };
}

/** The job is queued in the commit that changes the price, so no kill can come between the two. */
async function changePrice(
  actor: Viewer,
  act: Act,
  model: string,
  change: (tx: Tx) => Promise<unknown>,
): Promise<void> {
  requireAdmin(actor);
  const id = await changeAccess(actor, { ...act, subject: model }, async (tx) => {
    await change(tx);
    return queueJob(tx, repricing, { title: `Repricing the runs of ${model}`, input: { model } });
  });
  await finishJob(repricing, id);
}

/** Sets a model's price, for earlier runs too. It takes the place of the bundled table's. */
export async function setPrice(actor: Viewer, price: OwnPrice): Promise<void> {
  const { model, input, output } = price;
  const data = { input, output, cacheRead: price.cache_read, cacheWrite: price.cache_write };
  await changePrice(actor, { action: "price.set", detail: `${input} in, ${output} out` }, model, (tx) =>
    tx.ownPrice.upsert({ where: { model }, create: { model, ...data }, update: data }),
  );
}

export async function removePrice(actor: Viewer, model: string): Promise<void> {
  await changePrice(actor, { action: "price.remove" }, model, (tx) => tx.ownPrice.deleteMany({ where: { model } }));
}
