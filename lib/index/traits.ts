// An export comes back as a folder of lines. It is stored as such, and must still read as it did on its own site.
import type { Summary } from "../outline/summary";
import { SOURCES, TRAITS, type Source, type Traits } from "../sources/source";

export type ReadingTraits = Pick<Traits, "sends" | "endsWithRoot" | "carriesOtherTraces" | "isSession">;

/** The traits of the source that a run's log was first made from. */
export function readingTraitsOf(source: string, { madeFrom }: Summary): ReadingTraits {
  const own = TRAITS[source as Source];
  const first = own.sends === "lines" ? SOURCES.find((each) => each === madeFrom) : undefined;
  return first === undefined ? own : TRAITS[first];
}
