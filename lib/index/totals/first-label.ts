import { dialect } from "../../db/client";
import { empty, sql, storable, type Sql } from "../../db/sql";
import type { LabelKind } from "../labels";

/**
 * The value that a row of "Run" counts under, or null. Of several it is the first in order, so that groups add up.
 * For `metadata`, `key` names the key.
 */
export function firstLabel(kind: LabelKind, key?: string): Sql {
  const prefix = key === undefined ? "" : storable(`${key}=`);
  const length = sql`CAST(${Array.from(prefix).length} AS INTEGER)`;
  return sql`(SELECT min(substr("value", ${length} + 1) ${dialect() === "sqlite" ? empty : sql`COLLATE "C"`}) FROM "Label"
    WHERE "runKey" = "Run"."key" AND "kind" = ${kind} AND substr("value", 1, ${length}) = ${prefix})`;
}
