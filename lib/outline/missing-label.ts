/** What a run says of its bodies. */
export interface KeptBodies {
  stored?: string;
  bodies_erased_at?: string;
}

/**
 * Why a score has no label for someone who may read labels. In a run with bodies, nothing tells a label that was never
 * sent from one that was erased before the run came.
 */
export function missingLabelWords({ stored, bodies_erased_at }: KeptBodies): string {
  if (bodies_erased_at !== undefined) return "erased";
  return stored === undefined ? "none kept" : "not stored";
}
