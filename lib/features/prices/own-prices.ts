import * as z from "zod";
import type { Act } from "../../access/audit-log";
import { changeAccess, requireAdmin } from "../../access/change";
import { levelsOf } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database, type Tx, type Rows } from "../../db/client";
import { calledAt } from "../../index/names";
import { undatedNameOf } from "../../index/own-prices";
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
  .refine(
    (name) => /^\P{Cc}{1,256}$/u.test(name.trim()),
    "must be a model's name as runs show it, of at most 256 characters",
  );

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
  unused: z.array(z.string()).describe("Models with a price of yours that none of those runs has tokens for."),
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

/** The models that recent runs have tokens for, as far as the viewer may see, and those of them with no price. */
async function recentModels(viewer: Viewer): Promise<{ used: Set<string>; unpriced: Set<string> }> {
  const levels = await levelsOf(viewer);
  const projects = [...levels].flatMap(([name, level]) => (reaches(level, "usage") ? [name] : []));
  const [used, unpriced] = [new Set<string>(), new Set<string>()];
  for (const run of await recentRuns(projects)) {
    const summary = summaryOf(run);
    for (const name of calledAt(summary, "model", levels.get(run.project) ?? "names").names) {
      const entry = summary.totals.find(({ model }) => model === name);
      if (entry === undefined || callsWithTokens(entry) === 0) continue;
      used.add(name).add(undatedNameOf(name));
      if (costOf([entry]).usd === null) unpriced.add(name);
    }
  }
  return { used, unpriced };
}

export async function listPrices(viewer: Viewer): Promise<PriceList> {
  requireAdmin(viewer);
  const rows = await (await database()).ownPrice.findMany({ orderBy: { model: "asc" } });
  const { used, unpriced } = await recentModels(viewer);
  return {
    prices: rows.map(({ cacheRead, cacheWrite, ...row }) => ({
      ...row,
      cache_read: cacheRead,
      cache_write: cacheWrite,
    })),
    unpriced: [...unpriced].sort(),
    unused: rows.map(({ model }) => model).filter((model) => !used.has(model)),
  };
}

/** Spaces around a name are a slip, unless a client reports the model with them. */
async function modelMeant(actor: Viewer, typed: string): Promise<string> {
  if (typed === typed.trim()) return typed;
  const { prices, unpriced } = await listPrices(actor);
  return unpriced.includes(typed) || prices.some(({ model }) => model === typed) ? typed : typed.trim();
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
  const { input, output } = price;
  const model = await modelMeant(actor, price.model);
  const data = { input, output, cacheRead: price.cache_read, cacheWrite: price.cache_write };
  await changePrice(actor, { action: "price.set", detail: `${input} in, ${output} out` }, model, (tx) =>
    tx.ownPrice.upsert({ where: { model }, create: { model, ...data }, update: data }),
  );
}

export async function removePrice(actor: Viewer, typed: string): Promise<void> {
  const model = await modelMeant(actor, typed);
  await changePrice(actor, { action: "price.remove" }, model, (tx) => tx.ownPrice.deleteMany({ where: { model } }));
}
