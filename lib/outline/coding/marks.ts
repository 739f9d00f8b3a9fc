/** The names of the steps that mark what happened to a conversation itself. */
export const MARK_NAMES = { compacted: "History compacted", interrupted: "Interrupted by the user" } as const;

export type Mark = keyof typeof MARK_NAMES;

export function markNamed(name: string | null): Mark | undefined {
  return (Object.keys(MARK_NAMES) as Mark[]).find((mark) => MARK_NAMES[mark] === name);
}
