import { CalendarRange, ChevronDown } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState, type ReactElement } from "react";
import { Button } from "./button";
import { Menu, MenuChoices } from "./menu";
import { changeQuery } from "./query";
import { periodOf, RANGE_KEYS, RANGES, type Range } from "./ranges";
import { useInBrowser } from "./time";
import { useRepeat } from "./use-repeat";

const TICK_MS = 30_000;
const ALL = "all";

export interface Period {
  /** Null for all time, and for a period with ends of its own. */
  range: Range | null;
  since: string | undefined;
  until: string | undefined;
  zone: string;
}

/** The period that the address names. Null on the server, which knows neither the reader's clock nor their zone. */
export function usePeriod(usual?: (now: number) => Range): Period | null {
  const query = useSearchParams();
  const [now, setNow] = useState(Date.now);
  useRepeat(TICK_MS, () => setNow(Date.now()));
  if (!useInBrowser()) return null;
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [since, until] = ["since", "until"].map((end) => query.getAll(end).find(Boolean));
  const range = (since ?? until) ? undefined : (RANGE_KEYS.find((key) => key === query.get("range")) ?? usual?.(now));
  return range === undefined ? { range: null, since, until, zone } : { range, ...periodOf(range, now), zone };
}

/** What a link to another page needs in its query to keep the period. */
export function periodQuery(period: Period | null): Partial<Record<"range" | "since" | "until", string>> {
  return period?.range ? { range: period.range } : { since: period?.since, until: period?.until };
}

export function chooseRange(range: string | null): void {
  changeQuery({ range, since: null, until: null, cursor: null });
}

export function PeriodMenu({ period }: { period: Period | null }): ReactElement {
  const choices = [
    { value: ALL, label: "All time" },
    ...RANGE_KEYS.map((value) => ({ value, label: RANGES[value].label })),
  ];
  const value = period?.range ?? ((period?.since ?? period?.until) ? "" : ALL);
  const trigger = (
    <Button size="sm" icon={CalendarRange}>
      <span className="sr-only">Period: </span>
      {choices.find((choice) => choice.value === value)?.label ?? "Chosen dates"}
      <ChevronDown className="-mr-1 opacity-60" />
    </Button>
  );
  return (
    <Menu align="end" trigger={trigger}>
      <MenuChoices value={value} choices={choices} onChange={(range) => chooseRange(range === ALL ? null : range)} />
    </Menu>
  );
}
