import type { Rows, Tx } from "../db/client";
import { inBatches, join, query, sql, storable } from "../db/sql";
import type { StepEvent } from "../outline/step-event";
import type { TalliedStep } from "../outline/tally";
import type { PricedUsage } from "../outline/totals";

export type IndexedStep = TalliedStep<PricedUsage>;

/** The step rows of one run that a transaction has read or changed. */
export class StepCache {
  readonly known = new Map<string, IndexedStep>();
  readonly changed = new Set<IndexedStep>();
  private readonly asked = new Set<string>();

  constructor(
    private readonly tx: Tx,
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
      for (const { runKey: _, usage, ...step } of rows) {
        this.known.set(step.id, { ...step, usage: usage === null ? null : (JSON.parse(usage) as PricedUsage) });
      }
    }
  }

  async get(id: string): Promise<IndexedStep | undefined> {
    await this.prefetch([id]);
    return this.known.get(id);
  }

  /** Reads all that counting an event's step can touch. */
  async prefetchFor({ spanId, parentId }: StepEvent, hasUsage: boolean): Promise<void> {
    const known = spanId === null ? undefined : (this.known.get(spanId) ?? (await this.get(spanId)));
    if (!hasUsage && !known?.usage && !known?.usageBelow) return;
    await this.prefetchAncestors(parentId);
    await this.prefetchAncestors(known?.parentId ?? null);
  }

  /** Reads a step and those above it, as far up as a model call below them could change anything. */
  private async prefetchAncestors(from: string | null): Promise<void> {
    const passed = new Set<string>();
    for (let id = from; id !== null && !passed.has(id);) {
      passed.add(id);
      const step = await this.get(id);
      id = step === undefined || step.usageBelow ? null : step.parentId;
    }
  }

  rows(): Omit<Rows.Step, "runKey">[] {
    return Array.from(this.changed, (step) =>
      Object.assign({}, step, { usage: step.usage && JSON.stringify(step.usage) }),
    );
  }
}
