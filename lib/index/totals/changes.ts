import type { Rows, Tx } from "../../db/client";
import { inBatches, join, query, sql, upsertRows, type Sql } from "../../db/sql";
import { countIn, type Contribution } from "./contribution";
import { Figures } from "./figures";
import { groupOfKind, lengthsOf } from "./kinds";

const TOTALS_AT_ONCE = 100;
const TOTAL_KEY = ["project", "quarters", "kind", "start", "value"];

type TotalKey = Omit<Rows.Total, "figures">;

function nameOf({ project, quarters, kind, start, value }: TotalKey): string {
  return `${project} ${quarters} ${kind}:${start} ${value}`;
}

function valuesOf(totals: readonly TotalKey[]): Sql {
  const rows = totals.map(
    ({ project, quarters, kind, start, value }) =>
      sql`(${project}, CAST(${quarters} AS INTEGER), ${kind}, CAST(${start} AS INTEGER), ${value})`,
  );
  return sql`(VALUES ${join(rows)}) AS "wanted" CROSS JOIN "Total" WHERE "project" = "column1" AND "quarters" = "column2"
    AND "kind" = "column3" AND "start" = "column4" AND "value" = "column5"`;
}

/** Changes to the totals, gathered so that each row is written once. */
export class TotalChanges {
  private readonly changes = new Map<string, { key: TotalKey; figures: Figures }>();

  add(project: string, contribution: Contribution | null, sign: 1 | -1): void {
    if (contribution === null) return;
    const [quarter, , , , rows] = contribution;
    for (const row of rows) {
      const [kind, value] = row;
      for (const quarters of lengthsOf(groupOfKind(kind))) {
        const start = Math.floor(quarter / quarters) * quarters;
        countIn(this.changeOf({ project, quarters, kind, start, value }), contribution, row, { sign });
      }
    }
  }

  private changeOf(key: TotalKey): Figures {
    const name = nameOf(key);
    const change = this.changes.get(name) ?? { key, figures: new Figures() };
    this.changes.set(name, change);
    return change.figures;
  }

  async store(tx: Tx): Promise<void> {
    for (const batch of inBatches([...this.changes.values()], TOTALS_AT_ONCE)) {
      const stored = await query<Rows.Total>(tx, sql`SELECT "Total".* FROM ${valuesOf(batch.map(({ key }) => key))}`);
      for (const row of stored) this.changes.get(nameOf(row))?.figures.addStored(row.figures);
      const kept = batch.filter(({ figures }) => figures.sums.runs > 0);
      await upsertRows(
        tx,
        "Total",
        TOTAL_KEY,
        kept.map(({ key, figures }) => ({ ...key, figures: figures.toStored() })),
      );
      // A deleted run leaves no name behind.
      const gone = batch.filter(({ figures }) => figures.sums.runs <= 0).map(({ key }) => key);
      const columns = sql`"project", "quarters", "kind", "start", "value"`;
      if (gone.length > 0)
        await tx.$executeRaw(sql`DELETE FROM "Total" WHERE (${columns}) IN (SELECT ${columns} FROM ${valuesOf(gone)})`);
    }
  }
}
