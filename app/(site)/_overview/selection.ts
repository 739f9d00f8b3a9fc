import type { FilterAddress } from "@/app/_filter/address";
import { withQuery } from "@/app/_ui/paths";

export const REFRESH_MS = 30_000;

/** The runs that the overview adds up. */
export interface Selection {
  /** With the project and the period. */
  filter: FilterAddress;
  steps: { step: string; zone: string };
}

/** The list of those runs, narrowed further. */
export function listLink({ filter }: Selection, more: Record<string, string | undefined>): string {
  // A run must match each key of metadata, so one more of them narrows. Of other filters, any value will do.
  const metadata = [filter.metadata ?? [], more.metadata ?? []].flat();
  return withQuery("/", {
    ...filter,
    ...Object.fromEntries(Object.entries(more).filter(([, value]) => value)),
    metadata,
  });
}

export function downloadLink({ filter, steps }: Selection, by: string): string {
  return withQuery("/api/overview/download", { ...filter, ...steps, by });
}
