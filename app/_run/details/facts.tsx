import type { ReactElement, ReactNode } from "react";
import { isExactNumber, isObject, type Json, type JsonObject } from "@/lib/json/value";
import { JsonTree } from "../content/json-tree";
import { useClipped } from "../content/long-text";

export type Fact = readonly [label: string, value: ReactNode];

function known(facts: readonly Fact[]): Fact[] {
  return facts.filter(([, value]) => value !== null && value !== undefined && value !== false);
}

/** Labels and values, a line each. Those with no value are left out. */
export function Facts({ facts }: { facts: readonly Fact[] }): ReactElement {
  return (
    <dl className="grid grid-cols-[minmax(6rem,28%)_minmax(0,1fr)] gap-x-3 gap-y-1.5 text-xs leading-5 wrap-anywhere">
      {known(facts).map(([label, value], index) => (
        <div key={index} className="contents">
          <dt className="text-faint">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The few figures that matter most, side by side. */
export function Figures({ facts }: { facts: readonly Fact[] }): ReactElement {
  return (
    <dl className="flex flex-wrap gap-x-6 gap-y-2 empty:hidden">
      {known(facts).map(([label, value]) => (
        <div key={label}>
          <dt className="text-2xs text-faint">{label}</dt>
          <dd className="font-medium wrap-anywhere tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Words({ text }: { text: string }): ReactElement {
  const { shown, more } = useClipped(text, 400);
  return (
    <>
      {shown} {more}
    </>
  );
}

function valueOf(value: Json): ReactNode {
  if (Array.isArray(value) && value.every((item) => typeof item === "string"))
    return value.length > 0 && <Words text={value.join(", ")} />;
  if (Array.isArray(value) || isObject(value)) return Object.keys(value).length > 0 && <JsonTree value={value} />;
  return value !== null && <Words text={isExactNumber(value) ? value.text : String(value)} />;
}

export function sentenceCase(key: string): string {
  return key.charAt(0).toUpperCase() + key.slice(1, 100).replaceAll("_", " ");
}

/** An event's data as facts, but for the keys that are shown elsewhere. */
export function factsOf(data: Readonly<JsonObject>, shownElsewhere: ReadonlySet<string>): Fact[] {
  return Object.entries(data)
    .filter(([key]) => !shownElsewhere.has(key))
    .slice(0, 100)
    .map(([key, value]) => [sentenceCase(key), valueOf(value)]);
}
