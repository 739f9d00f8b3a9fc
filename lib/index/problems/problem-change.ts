// What one commit adds to a problem and takes from it, gathered so that each row is written once.
import type { Rows, Tx } from "../../db/client";
import { query, sql, upsertRows } from "../../db/sql";
import { quarterOf, type Quarters } from "./days";

export const VALUE_KINDS = ["variant", "release", "user"] as const;

export type ValueKind = (typeof VALUE_KINDS)[number];
export type ProblemNames = Pick<Rows.Problem, "agent" | "step" | "errorClass">;

export class ProblemChange {
  /** Given by any run that joins, since they are all that its id is made of. */
  names: ProblemNames | null = null;
  private runs = 0;
  private readonly days = new Map<number, Quarters>();
  private readonly values = new Map<string, { kind: ValueKind; value: string; runs: number }>();

  constructor(
    private readonly project: string,
    private readonly problem: string,
  ) {}

  count(occurrence: Rows.Occurrence, sign: 1 | -1): void {
    this.runs += sign;
    const [day, quarter] = quarterOf(occurrence.listedAt);
    const quarters = this.days.get(day) ?? {};
    quarters[quarter] = (quarters[quarter] ?? 0) + sign;
    this.days.set(day, quarters);
    for (const kind of VALUE_KINDS) {
      const value = occurrence[kind];
      if (value === null) continue;
      const runs = (this.values.get(`${kind} ${value}`)?.runs ?? 0) + sign;
      this.values.set(`${kind} ${value}`, { kind, value, runs });
    }
  }

  /** Its occurrences must be stored already. */
  async store(tx: Tx): Promise<void> {
    const { project, problem: id } = this;
    await this.storeDays(tx);
    const newUsers = await this.storeValues(tx);

    const own = sql`"Problem" WHERE "project" = ${project} AND "id" = ${id}`;
    const [stored] = await query<Rows.Problem>(tx, sql`SELECT * FROM ${own}`);
    const runs = (stored?.runs ?? 0) + this.runs;
    if (runs <= 0) return void (await query(tx, sql`DELETE FROM ${own}`));

    const its = sql`FROM "Occurrence" WHERE "project" = ${project} AND "problem" = ${id}`;
    const [times] = await query<Pick<Rows.Problem, "firstAt" | "lastAt" | "seenAt">>(
      tx,
      sql`SELECT (SELECT min("listedAt") ${its}) AS "firstAt", (SELECT max("listedAt") ${its}) AS "lastAt",
                 (SELECT max("seenAt") ${its}) AS "seenAt"`,
    );
    const row = { ...stored, project, id, ...this.names, ...times, runs, users: (stored?.users ?? 0) + newUsers };
    await upsertRows(tx, "Problem", ["project", "id"], [row]);
  }

  private async storeDays(tx: Tx): Promise<void> {
    const { project, problem } = this;
    for (const [day, added] of this.days) {
      const own = sql`"ProblemDay" WHERE "project" = ${project} AND "problem" = ${problem} AND "day" = ${day}`;
      const [stored] = await query<{ quarters: string }>(tx, sql`SELECT "quarters" FROM ${own}`);
      const sums = JSON.parse(stored?.quarters ?? "{}") as Quarters;
      for (const [quarter, runs] of Object.entries(added)) sums[quarter] = (sums[quarter] ?? 0) + runs;
      const kept = Object.entries(sums).filter(([, runs]) => runs > 0);
      const runs = kept.reduce((sum, [, each]) => sum + each, 0);
      const row = { project, problem, day, runs, quarters: JSON.stringify(Object.fromEntries(kept)) };
      if (runs === 0) await query(tx, sql`DELETE FROM ${own}`);
      else await upsertRows(tx, "ProblemDay", ["project", "problem", "day"], [row]);
    }
  }

  /** Gives the change in the number of end users. A value goes with the last run that had it. */
  private async storeValues(tx: Tx): Promise<number> {
    const { project, problem } = this;
    let newUsers = 0;
    for (const { kind, value, runs: added } of this.values.values()) {
      if (added === 0) continue;
      const own = sql`"ProblemValue" WHERE "project" = ${project} AND "problem" = ${problem} AND "kind" = ${kind} AND "value" = ${value}`;
      const [stored] = await query<{ runs: number }>(tx, sql`SELECT "runs" FROM ${own}`);
      const row = { project, problem, kind, value, runs: (stored?.runs ?? 0) + added };
      if (row.runs <= 0) await query(tx, sql`DELETE FROM ${own}`);
      else await upsertRows(tx, "ProblemValue", ["project", "problem", "kind", "value"], [row]);
      if (kind === "user") newUsers += Number(row.runs > 0) - Number(stored !== undefined);
    }
    return newUsers;
  }
}
