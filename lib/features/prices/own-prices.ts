import * as z from "zod";
import { changeAccess, requireAdmin } from "../../access/change";
import { levelsOf } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { calledAt } from "../../index/names";
import { reaches } from "../../levels/level";
import type { Summary } from "../../outline/summary";
import { callsWithTokens, costOf } from "../../outline/totals";
import type { Source } from "../../sources/source";
import { submit } from "../../store/writer/submit";

const RUNS_AT_ONCE = 64;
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

async function unpricedModels(viewer: Viewer): Promise<string[]> {
  const levels = await levelsOf(viewer);
  const projects = [...levels].flatMap(([name, level]) => (reaches(level, "usage") ? [name] : []));
  const runs = await (
    await database()
  ).run.findMany({
    where: { project: { in: projects }, hidden: false, sample: false },
    select: { project: true, summary: true },
    orderBy: { listedAt: "desc" },
    take: RECENT_RUNS,
  });
  const unpriced = runs.flatMap((run) => {
    const summary = JSON.parse(run.summary) as Summary;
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

async function repriceRuns(model: string): Promise<void> {
  const db = await database();
  for (let after: number | undefined = 0; after !== undefined;) {
    const runs: { key: number; project: string; id: string; source: string }[] = await db.run.findMany({
      where: { key: { gt: after }, labels: { some: { kind: { in: ["model", "hidden model"] }, value: model } } },
      select: { key: true, project: true, id: true, source: true },
      orderBy: { key: "asc" },
      take: RUNS_AT_ONCE,
    });
    await Promise.all(
      runs.map(({ project, id, source }) => submit({ project, id, source: source as Source }, { type: "reprice" })),
    );
    after = runs.at(-1)?.key;
  }
}

/** Sets a model's price, for earlier runs too. It takes the place of the bundled table's. */
export async function setPrice(actor: Viewer, price: OwnPrice): Promise<void> {
  requireAdmin(actor);
  const { model, input, output } = price;
  const data = { input, output, cacheRead: price.cache_read, cacheWrite: price.cache_write };
  await changeAccess(actor, { action: "price.set", subject: model, detail: `${input} in, ${output} out` }, (tx) =>
    tx.ownPrice.upsert({ where: { model }, create: { model, ...data }, update: data }),
  );
  await repriceRuns(model);
}

export async function removePrice(actor: Viewer, model: string): Promise<void> {
  requireAdmin(actor);
  await changeAccess(actor, { action: "price.remove", subject: model }, (tx) =>
    tx.ownPrice.deleteMany({ where: { model } }),
  );
  await repriceRuns(model);
}
