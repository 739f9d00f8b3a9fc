// What the overview's address chooses beside its filters. A value that makes no sense is passed over.

/** The charts can be narrowed to one of these. */
export const CHARTED = ["model", "agent", "tool"];

export function chartedIn(query: URLSearchParams): { by: string; name: string } | null {
  const [by, name] = [query.get("by"), query.get("name")];
  return by && name && CHARTED.includes(by) ? { by, name } : null;
}

/** Without a tab, `by` chooses the table, as it does in the API: `release`, or `score.NAME`. */
export function tableIn(query: URLSearchParams): { tab: string | undefined; key: string | undefined } {
  const [, tab, key] = /^(\w+)(?:\.(.*))?$/s.exec(query.get("tab") || query.get("by") || "") ?? [];
  return { tab, key: query.get("key") || key || undefined };
}
