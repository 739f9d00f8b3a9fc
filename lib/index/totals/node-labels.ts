// A run is labelled with the very nodes that it counts in, so that a node's runs in the graph and in the list agree.
import type { Rows, Tx } from "../../db/client";
import { insertRows, join, query, sql } from "../../db/sql";
import type { Level } from "../../levels/level";
import { nodeOfId } from "../../outline/graph/node-id";
import { labelValue, type StoredKind } from "../labels";
import type { Contribution } from "./contribution";
import { kindsOf, RUN_CLASSES } from "./kinds";

export const NODE_LABEL_KINDS: StoredKind[] = ["graph_node", "cut graph_node", "hidden graph_node"];

/** The run itself is found by its agent. */
function nodesAt([, , , , rows]: Contribution, level: Level): Set<string> {
  const kinds = kindsOf("node", RUN_CLASSES, level);
  return new Set(
    rows.flatMap(([kind, id]) => (kinds.includes(kind) && nodeOfId(id).kind !== "run" ? labelValue(id) : [])),
  );
}

export function nodeLabelsOf(
  { key, project }: Pick<Rows.Run, "key" | "project">,
  contribution: Contribution | null,
): Rows.Label[] {
  if (contribution === null) return [];
  const [cut, whole] = [nodesAt(contribution, "names"), nodesAt(contribution, "bodies")];
  return Array.from(new Set([...cut, ...whole]), (value) => {
    const kind: StoredKind = !cut.has(value) ? "hidden graph_node" : whole.has(value) ? "graph_node" : "cut graph_node";
    return { runKey: Number(key), project, kind, value };
  });
}

/** Replaces those of these runs, since a step that comes late can move the nodes below it. */
export async function relabelNodes(tx: Tx, keys: readonly number[], labels: readonly Rows.Label[]): Promise<void> {
  await query(tx, sql`DELETE FROM "Label" WHERE "runKey" IN (${join(keys)}) AND "kind" IN (${join(NODE_LABEL_KINDS)})`);
  await insertRows(tx, "Label", labels);
}
