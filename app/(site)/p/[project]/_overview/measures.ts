import { formatCompact, formatCost, formatCount, formatDuration } from "@/app/_ui/format";
import { costWords } from "@/app/_ui/run-words";
import { tokensOf } from "@/lib/outline/tree/sums";
import type { ShownFigures } from "@/lib/features/overview/view";

export interface Series {
  name: string;
  color: string;
  of(figures: ShownFigures): number | null;
  /** What a click on this series adds to the list's filters. */
  status?: string;
}

export interface Measure {
  title: string;
  shape: "bars" | "lines";
  needsUsage: boolean;
  series: Series[];
  format(value: number | null): string;
  tick(value: number): string;
  headline(total: ShownFigures): [figure: string, beside: string];
  /** How the list is sorted after a click. */
  sort?: string;
}

const percent = new Intl.NumberFormat("en-US", { style: "percent", maximumSignificantDigits: 2 });
const shortCount = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const shortCost = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
  style: "currency",
  currency: "USD",
});

export function failureRate({ runs, failed }: ShownFigures): string {
  return percent.format(runs === 0 ? 0 : failed / runs);
}

export function tokenWords({ input_tokens: input = null, output_tokens: output = null }: ShownFigures): string {
  return formatCompact(tokensOf({ input, output }));
}

const ACCENT = "var(--color-accent-solid)";
const SECOND = "var(--color-retriever)";

export const MEASURES: Measure[] = [
  {
    title: "Runs",
    shape: "bars",
    needsUsage: false,
    series: [
      { name: "Failed", color: "var(--color-bad-solid)", of: ({ failed }) => failed, status: "failed" },
      { name: "Not failed", color: ACCENT, of: ({ runs, failed }) => runs - failed },
    ],
    format: formatCount,
    tick: shortCount.format,
    headline: (total) => [formatCount(total.runs), `${formatCount(total.failed)} failed (${failureRate(total)})`],
  },
  {
    title: "Duration",
    shape: "lines",
    needsUsage: false,
    series: [
      { name: "p50", color: ACCENT, of: (figures) => figures.p50_ms },
      { name: "p95", color: SECOND, of: (figures) => figures.p95_ms },
    ],
    format: formatDuration,
    tick: (ms) =>
      ms === 0
        ? "0"
        : formatDuration(ms)
            .replace(/\.\d+(?=s)/, (decimals) => decimals.replace(/\.?0+$/, ""))
            .replace(/ 0[smh]$/, ""),
    headline: (total) => [formatDuration(total.p50_ms), `p50, and ${formatDuration(total.p95_ms)} p95`],
    sort: "duration",
  },
  {
    title: "Tokens",
    shape: "bars",
    needsUsage: true,
    series: [
      { name: "Input", color: ACCENT, of: (figures) => figures.input_tokens ?? null },
      { name: "Output", color: SECOND, of: (figures) => figures.output_tokens ?? null },
    ],
    format: formatCompact,
    tick: shortCount.format,
    headline: (total) => [
      tokenWords(total),
      `${formatCompact(total.input_tokens)} in, ${formatCompact(total.output_tokens)} out`,
    ],
    sort: "tokens",
  },
  {
    title: "Cost",
    shape: "bars",
    needsUsage: true,
    series: [{ name: "Cost", color: ACCENT, of: (figures) => figures.cost_usd ?? null }],
    format: formatCost,
    tick: (usd) => shortCost.format(usd).replace(/\.\d$/, "$&0"),
    headline: ({ cost_usd: cost = null, cost_is_partial: isPartial, runs }) => [
      costWords(cost, isPartial),
      cost === null
        ? "no call has a price"
        : isPartial
          ? "some models have no price"
          : `${formatCost(cost / runs)} a run`,
    ],
    sort: "cost",
  },
];
