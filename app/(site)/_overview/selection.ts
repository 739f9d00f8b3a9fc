import type { FilterAddress } from "@/app/_filter/address";
import { withQuery } from "@/app/_ui/paths";
import { andKeyOf, metadataKeyOf, valuesOf } from "@/lib/reader/filter/table";

export const REFRESH_MS = 30_000;

/** The runs that the overview adds up. */
export interface Selection {
  /** With the project and the period. */
  filter: FilterAddress;
  steps: { step: string; zone: string };
}

/** Those of the selection's runs that also have this value. */
export function narrowed({ filter, steps }: Selection, name: string, value: string): Selection {
  const and = andKeyOf(name);
  const given = valuesOf(filter[name as keyof FilterAddress]);
  if (name === "metadata") {
    const others = given.filter((pair) => metadataKeyOf(pair) !== metadataKeyOf(value));
    return { steps, filter: { ...filter, metadata: [...others, value] } };
  }
  if (and === undefined || given.length === 0 || given.includes(value))
    return { steps, filter: { ...filter, [name]: value } };
  return { steps, filter: { ...filter, [and]: [...new Set([...valuesOf(filter[and]), value])] } };
}

/** The list of those runs, narrowed further. */
export function listLink(selection: Selection, more: Record<string, string | undefined>): string {
  const { filter } = Object.entries(more).reduce(
    (sofar, [name, value]) => (value ? narrowed(sofar, name, value) : sofar),
    selection,
  );
  return withQuery("/", filter);
}

export function downloadLink({ filter, steps }: Selection, by: string): string {
  return withQuery("/api/overview/download", { ...filter, ...steps, by });
}
