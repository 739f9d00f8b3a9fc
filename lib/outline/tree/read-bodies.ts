import type { EventItem } from "../../feed/items";
import type { Json } from "../../json/value";
import { bodyOf, bodyRecords } from "./body";
import type { TreeNode } from "./tree";

export type ReadPayload = (event: EventItem) => Promise<Json | undefined>;

/** How many steps' bodies one search may read. */
export const MAX_READS = 12;
const WRAPPERS = new Set(["agent", "chain", "span"]);

export async function bodyAt({ step }: TreeNode, read: ReadPayload): Promise<Json | undefined> {
  const events: EventItem[] = [];
  for (const { item } of bodyRecords(step)) events.push({ ...item, payload: await read(item) });
  return bodyOf(events);
}

export async function firstOf<Item, Found>(
  items: readonly Item[],
  find: (item: Item) => Promise<Found | null>,
): Promise<Found | null> {
  for (const item of items.slice(0, MAX_READS)) {
    const found = await find(item);
    if (found !== null) return found;
  }
  return null;
}

/** The steps around one, outermost first. */
export function wrappersOf(node: TreeNode): TreeNode[] {
  const wrappers: TreeNode[] = [];
  for (let above = node.parent; above !== null; above = above.parent) wrappers.push(above);
  return wrappers.reverse().filter(({ step }) => WRAPPERS.has(step.kind));
}
