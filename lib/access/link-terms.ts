// Pure: what a stored link gives, and to whom.
export const LINK_VIEWS = ["run", "conversation", "thread"] as const;

/** A `run` link reads the run at its level. The others read only what was said, in the run or in its thread. */
export type LinkView = (typeof LINK_VIEWS)[number];

export function viewOfLink({ view }: { view: string }): LinkView {
  return view as LinkView;
}

/** Null for a link that names nobody. */
export function peopleOf({ people }: { people: string | null }): string[] | null {
  return people === null ? null : (JSON.parse(people) as string[]);
}

interface Audience {
  signedInOnly: boolean;
  people: string | null;
  creator: { email: string };
}

/** Why the link does not open for this visitor, if it does not. */
export function barOf(link: Audience, visitor: { email: string } | null): "needs_sign_in" | "not_for_you" | null {
  if (!link.signedInOnly) return null;
  if (visitor === null) return "needs_sign_in";
  const people = peopleOf(link);
  return people === null || [...people, link.creator.email].includes(visitor.email) ? null : "not_for_you";
}
