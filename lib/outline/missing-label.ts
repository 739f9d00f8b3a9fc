/** What a run says of its bodies. */
export interface KeptBodies {
  stored?: string;
  bodies_erased_at?: string;
}

/** Why a score has no label for someone who may read labels. A client may also send a comment alone. */
export function missingLabelWords({ stored, bodies_erased_at }: KeptBodies): string {
  if (bodies_erased_at !== undefined) return "erased";
  return stored === undefined ? "no value" : "not stored";
}
