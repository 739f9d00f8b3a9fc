/** The names of the steps that mark what happened to a conversation itself. */
export const MARK_NAMES = { compacted: "History compacted", interrupted: "Interrupted by the user" } as const;

export type Mark = keyof typeof MARK_NAMES;

export function isMark({ kind, name }: { kind: string; name: string | null }): boolean {
  return kind === "span" && Object.values<string | null>(MARK_NAMES).includes(name);
}
