import type { Rows, Tx } from "../db/client";
import { inBatches, join, query, sql, storable, type Sql } from "../db/sql";
import type { ShownEvent } from "../levels/shown-event";
import { stepEventOf, type CallUsage, type StepEvent } from "../outline/step-event";
import { isIncomplete, MAX_LOOKUP_DEPTH, responseEntry, type TalliedStep } from "../outline/tally/tallied-step";
import type { PricedUsage } from "../outline/totals";

/** `shapes.ts` reads and writes `shape`. */
export type IndexedStep = TalliedStep<PricedUsage> & { shape?: string | null };

// Both are keys of a table, and an index's entries are limited in size.
const MAX_KEY_LENGTH = 256;

/**
 * A step as the tally takes it. Its ids and its model are read whole, since a step whose names are hidden must still
 * be counted once and priced. Below `bodies` only the figures that follow from them are shown.
 */
export function countedStepOf(atNames: StepEvent, whole: ShownEvent): StepEvent {
  const step = stepEventOf(whole) ?? atNames;
  const keyOf = (text: string | null, shown: string | null): string | null =>
    text === null || text === shown || text.length > MAX_KEY_LENGTH ? shown : storable(text);
  step.spanId = keyOf(step.spanId, atNames.spanId);
  step.parentId = keyOf(step.parentId, atNames.parentId);
  step.outerModel = keyOf(step.outerModel, atNames.outerModel);
  if (step.usage !== null) step.usage.model = keyOf(step.usage.model, null);
  return step;
}

/** A tuple, since there is one for each model call. */
type StoredUsage = [
  model: string | null,
  provider: string | null,
  input: number | null,
  output: number | null,
  cost: number | null,
  rest: Partial<PricedUsage>,
];

function usageText({ model, provider, input, output, cacheRead, cacheWrite, cost, ...rest }: PricedUsage): string {
  const others = Object.assign(rest, { cacheRead: cacheRead ?? undefined, cacheWrite: cacheWrite ?? undefined });
  return JSON.stringify([model, provider, input, output, cost, others] satisfies StoredUsage);
}

function usageIn(text: string): PricedUsage {
  const [model, provider, input, output, cost, rest] = JSON.parse(text) as StoredUsage;
  return Object.assign({ model, provider, input, output, cacheRead: null, cacheWrite: null, cost }, rest);
}

export function indexedStepOf({ runKey: _, usage, calls, ...step }: Rows.Step): IndexedStep {
  return {
    ...step,
    usage: usage === null ? null : usageIn(usage),
    calls: calls === null ? null : (JSON.parse(calls) as string[]),
  };
}

/** The step rows of one run that a transaction has read or changed. */
export class StepCache {
  readonly known = new Map<string, IndexedStep>();
  readonly changed = new Set<IndexedStep>();
  private readonly asked = new Set<string>();

  constructor(
    public tx: Tx,
    /** Null for a run that has no stored steps. */
    private readonly runKey: number | null,
  ) {}

  /** Every step of the run is in `known`, so there is nothing to wait for. */
  get isWhole(): boolean {
    return this.runKey === null;
  }

  /** Reads many steps in one query. Optional: `get` reads what is still missing. */
  async prefetch(ids: Iterable<string | null>): Promise<void> {
    if (this.runKey === null) return;
    const missing = [...new Set(ids)].filter(
      (id): id is string => id !== null && !this.asked.has(id) && !this.known.has(id),
    );
    for (const batch of inBatches(missing, 5000)) {
      for (const id of batch) this.asked.add(id);
      const rows = await query<Rows.Step>(
        this.tx,
        sql`SELECT * FROM "Step" WHERE "runKey" = ${this.runKey} AND "id" IN (${join(batch.map(storable))})`,
      );
      for (const row of rows) this.known.set(row.id, indexedStepOf(row));
    }
  }

  async get(id: string): Promise<IndexedStep | undefined> {
    await this.prefetch([id]);
    return this.known.get(id);
  }

  /** Reads all that counting an event's step can touch. */
  async prefetchFor({ spanId, parentId }: StepEvent, usage: CallUsage | null): Promise<void> {
    const known = spanId === null ? undefined : (this.known.get(spanId) ?? (await this.get(spanId)));
    if (usage === null && !known?.usage && !known?.usageWithin && !known?.calls) return;
    if (usage?.responseHash !== undefined) await this.prefetchReports(usage.responseHash);
    if (known?.calls) await this.prefetchWaiting(known.calls);
    const atLeast = known?.calls || isIncomplete(usage) ? MAX_LOOKUP_DEPTH : 0;
    await this.prefetchAncestors(known?.parentId ?? parentId, atLeast);
  }

  /** Calls that wait for a step, and the other reports of their responses. */
  private async prefetchWaiting(ids: readonly string[]): Promise<void> {
    await this.prefetch(ids);
    const entries = ids.flatMap((id) => this.known.get(id)?.usage?.responseHash ?? []).map(responseEntry);
    await this.prefetch(entries);
    await this.prefetch(entries.flatMap((id) => this.known.get(id)?.calls ?? []));
  }

  private async prefetchReports(responseHash: string): Promise<void> {
    await this.prefetch((await this.get(responseEntry(responseHash)))?.calls ?? []);
  }

  /** Reads a step and those above it, as far up as a model call below them could change anything. */
  private async prefetchAncestors(from: string | null, atLeast: number): Promise<void> {
    const passed = new Set<string>();
    let isDirect = true;
    for (let id = from; id !== null && !passed.has(id);) {
      passed.add(id);
      const step = await this.get(id);
      if (step === undefined) return;
      if (step.usage?.responseHash !== undefined) await this.prefetchReports(step.usage.responseHash);
      if (step.usageWithin && (step.usageBelow || !isDirect) && passed.size > atLeast) return;
      isDirect = !step.isBoundary && (isDirect || step.usage !== null);
      id = step.parentId;
    }
  }

  /** Every step that has counts. */
  withUsage(): Promise<IndexedStep[]> {
    return this.knownAnd(sql`"usage" IS NOT NULL`);
  }

  /** Every step whose shape begins so. */
  async withShape(prefix: string): Promise<IndexedStep[]> {
    return (await this.knownAnd(sql`"shape" LIKE ${`${prefix}%`}`)).filter(({ shape }) => shape?.startsWith(prefix));
  }

  /** It reads all of the run's rows, and so is for rare work. */
  private async knownAnd(condition: Sql): Promise<IndexedStep[]> {
    const stored =
      this.runKey === null
        ? []
        : await query<Rows.Step>(this.tx, sql`SELECT * FROM "Step" WHERE "runKey" = ${this.runKey} AND ${condition}`);
    return [...stored.filter(({ id }) => !this.known.has(id)).map(indexedStepOf), ...this.known.values()];
  }

  rows(): Omit<Rows.Step, "runKey">[] {
    // In the order of their key, which fills the table's pages.
    return [...this.changed]
      .sort((left, right) => (left.id < right.id ? -1 : 1))
      .map((step) =>
        Object.assign({}, step, {
          usage: step.usage && usageText(step.usage),
          calls: step.calls && JSON.stringify(step.calls),
          shape: step.shape ?? null,
        }),
      );
  }
}
