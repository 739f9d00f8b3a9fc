// What a project keeps of the runs that it is sent.
import { LRUCache } from "lru-cache";
import type { Rows, Tx } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { ownPricing, type Counted } from "../../index/own-prices";
import type { Level } from "../../levels/level";
import { openLabelsIn, type OpenLabels } from "../../levels/open-labels";
import { Masker } from "../../masking/masker";
import { masksIn } from "../../masking/masks";
import { maskText } from "../../masking/text";

export interface Keeping {
  level: Level;
  /** Null where only credentials are masked. */
  masker: Masker | null;
  openLabels: OpenLabels;
  /** The cost of a call at an admin's price, in billionths of a dollar. */
  ownCostOf(call: Counted): Promise<number | undefined>;
  /** Differs whenever the settings do. */
  version: string;
}

type Settings = Pick<Rows.Project, "name" | "storeLevel" | "masks" | "openLabels">;

export const KEEPING_ALL: Keeping = {
  level: "bodies",
  masker: null,
  openLabels: {},
  ownCostOf: async () => undefined,
  version: "",
};

const maskers = new LRUCache<string, { masker: Masker | null }>({ max: 100 });

function maskerOf(stored: string): Masker | null {
  let known = maskers.get(stored);
  if (known === undefined) {
    const masks = masksIn(stored);
    known = { masker: masks.kinds.length + masks.patterns.length === 0 ? null : new Masker(masks) };
    maskers.set(stored, known);
  }
  return known.masker;
}

/** Read in every commit, so that a setting holds from the moment that it is saved, on every instance. */
export async function keepingsOf(tx: Tx, projects: readonly string[]): Promise<Map<string, Keeping>> {
  const rows = await query<Settings>(
    tx,
    sql`SELECT "name", CAST("storeLevel" AS TEXT) AS "storeLevel", "masks", "openLabels" FROM "Project" WHERE "name" IN (${join(projects)})`,
  );
  let pricing: ReturnType<typeof ownPricing> | undefined;
  return new Map(
    rows.map(({ name, storeLevel, masks, openLabels }) => [
      name,
      {
        level: storeLevel,
        masker: maskerOf(masks),
        openLabels: openLabelsIn(openLabels),
        ownCostOf: async (call) => (await (pricing ??= ownPricing(tx)))(call),
        version: storeLevel + masks + openLabels,
      },
    ]),
  );
}

export async function keepingOf(tx: Tx, project: string): Promise<Keeping> {
  return (await keepingsOf(tx, [project])).get(project) ?? KEEPING_ALL;
}

/** What a person typed, without credentials and with the project's masks. */
export async function maskedFor(tx: Tx, project: string, typed: string): Promise<string> {
  const { masker } = await keepingOf(tx, project);
  const text = maskText(typed);
  return masker?.text(text) ?? text;
}
