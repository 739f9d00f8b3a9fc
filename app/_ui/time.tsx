"use client";

import { useSyncExternalStore, type ReactElement } from "react";
import { UNKNOWN } from "./format";

const DAY = { month: "short", day: "numeric" } as const;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const FORMATS = {
  date: { ...DAY, year: "numeric" },
  short: { ...DAY, ...CLOCK },
  dated: { ...DAY, ...CLOCK, year: "numeric" },
  full: { ...DAY, ...CLOCK, year: "numeric", timeZoneName: "short" },
  exact: { ...DAY, ...CLOCK, year: "numeric", second: "2-digit", fractionalSecondDigits: 3, timeZoneName: "short" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

type Format = keyof typeof FORMATS;

const formatters = new Map<string, Intl.DateTimeFormat>();

function formatter(format: Format, local: boolean): Intl.DateTimeFormat {
  const key = `${format} ${local}`;
  const found =
    formatters.get(key) ??
    new Intl.DateTimeFormat("en-US", { ...FORMATS[format], timeZone: local ? undefined : "UTC" });
  formatters.set(key, found);
  return found;
}

const never = (): (() => void) => () => {};

/** False on the server and while hydrating, when the reader's zone and clock are not known. */
export function useInBrowser(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}

/** A moment in the reader's zone. `short` leaves the zone out, for a column headed by TimeZone. */
export function Time({ at, format = "full" }: { at: string | number | Date | null; format?: Format }): ReactElement {
  const local = useInBrowser();
  const date = new Date(at ?? NaN);
  if (Number.isNaN(date.getTime())) return <span className="text-faint">{UNKNOWN}</span>;
  return (
    // The key makes React write the text afresh, since Node and the browser may word a date differently.
    <time
      key={String(local)}
      suppressHydrationWarning
      dateTime={date.toISOString()}
      title={formatter("exact", local).format(date)}
      className="whitespace-nowrap tabular-nums"
    >
      {formatter(format, local).format(date)}
    </time>
  );
}

/** The reader's zone, such as GMT+9. One with daylight saving goes by its city, since no offset holds for all its dates. */
export function TimeZone({ inProse = false }: { inProse?: boolean }): ReactElement {
  const full = formatter("full", useInBrowser());
  const year = new Date().getFullYear();
  const [january, july] = [0, 6].map(
    (month) => full.formatToParts(new Date(year, month)).find(({ type }) => type === "timeZoneName")?.value,
  );
  if (january === july) return <>{january}</>;
  const city = full.resolvedOptions().timeZone.split("/").at(-1)?.replaceAll("_", " ");
  return <>{inProse ? `${city} time` : city}</>;
}
