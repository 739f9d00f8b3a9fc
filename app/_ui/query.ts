/** Changes the address's query without asking the server. Null or undefined takes a value out. `useSearchParams` follows. */
export function changeQuery(change: Readonly<Record<string, string | readonly string[] | null | undefined>>): void {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(change)) {
    url.searchParams.delete(key);
    for (const one of [value ?? []].flat()) url.searchParams.append(key, one);
  }
  if (url.href !== location.href) history.replaceState(null, "", url);
}
