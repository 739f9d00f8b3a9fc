// The API replaces a list whole, and someone else may have changed it since the page was drawn. So a form sends the
// list as it is now, with only what was added and taken out in the form, and is refused if it changes meanwhile.
import { useState, type ReactElement } from "react";
import type { Values } from "@/app/_access/form-dialog";
import { ApiError } from "@/app/_ui/api";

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

/** The API's words tell a program to read the list again, which the form does by itself at the next save. */
export function explainClash(error: unknown): never {
  if (!(error instanceof ApiError) || error.code !== "list_changed") throw error;
  throw new Error("Someone else has just changed this list, so yours was not saved. Save again to keep both changes.");
}
