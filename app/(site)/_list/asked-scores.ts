import type { ScoreSummary } from "@/lib/reader/annotation-views";
import { scoreConditionOf } from "@/lib/reader/filter/score";
import { valuesOf } from "@/lib/reader/filter/table";
import type { ListAddress } from "./address";

/** A row has room for one score, which should be the one that the list is sorted or filtered by. */
export function askedFirst(scores: readonly ScoreSummary[], address: ListAddress): ScoreSummary[] {
  const filtered = [address.score, address.and_score, address.not_score].flatMap((given) => valuesOf(given));
  const asked = [
    /^score\.(.+)$/s.exec(address.sort ?? "")?.[1],
    ...filtered.map((text) => scoreConditionOf(text).name),
  ];
  const first = asked.flatMap((name) => scores.filter((score) => score.name === name));
  return [...new Set([...first, ...scores])];
}
