type QueryChange = Readonly<Record<string, string | readonly string[] | null | undefined>>;

function write(way: "pushState" | "replaceState", change: QueryChange): void {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(change)) {
    url.searchParams.delete(key);
    for (const one of [value ?? []].flat()) url.searchParams.append(key, one);
  }
  // A value that is set again moves to the end, which is no change.
  const [before, after] = [new URLSearchParams(location.search), new URLSearchParams(url.search)];
  before.sort();
  after.sort();
  if (String(before) !== String(after)) history[way](null, "", url);
}

/**
 * Changes the address's query without asking the server, and Back undoes it. Null or undefined takes a value out.
 * `useSearchParams` follows.
 */
export function changeQuery(change: QueryChange): void {
  write("pushState", change);
}

/** The same for what is no place to go back to, such as the chosen row. */
export function replaceQuery(change: QueryChange): void {
  write("replaceState", change);
}
