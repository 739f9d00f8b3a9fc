// Pure, since the Share dialog previews a link with it.
import type { Turn } from "../../outline/tree/spoken";

/** A reply that may be a draft goes to a link only on its creator's word that the graph has no breakpoints. */
export function turnsForLink(turns: readonly Turn[], noBreakpoints: boolean): Turn[] {
  return turns.map(({ may_be_draft: mayBeDraft, ...turn }) =>
    mayBeDraft && !noBreakpoints ? { role: turn.role, text: null, missing: "may_be_draft" } : turn,
  );
}
