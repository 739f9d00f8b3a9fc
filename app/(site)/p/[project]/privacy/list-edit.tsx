// The API replaces a list whole, and someone else may have changed it since the page was drawn. So a form sends the
// list as it is now, with only what was added and taken out in the form.
import { useState, type ReactElement } from "react";
import type { Values } from "@/app/_access/form-dialog";

/** Tells `withEdits` what the field `name` began with, which a refresh of the page does not change. */
export function ListAtFirst({ name, items }: { name: string; items: readonly string[] }): ReactElement {
  const [first] = useState(items);
  return <input type="hidden" name={`${name} at first`} value={JSON.stringify(first)} />;
}

export function withEdits<Item extends string>(now: Item[], edited: Item[], values: Values, name: string): Item[] {
  const first = JSON.parse(values[`${name} at first`] ?? "[]") as Item[];
  const kept = now.filter((item) => edited.includes(item) || !first.includes(item));
  return [...new Set([...kept, ...edited.filter((item) => !first.includes(item))])];
}
