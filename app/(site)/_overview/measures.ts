import {
  formatCompact,
  formatCost,
  formatCount,
  formatDuration,
  formatScore,
  formatShare,
  plural,
} from "@/app/_ui/format";
import { costWords } from "@/app/_ui/run-words";
import { totalTokensOf } from "@/lib/outline/tree/sums";
import type { ScoreFigures, ShownFigures } from "@/lib/features/overview/view";

export interface Series<Figures = ShownFigures> {
  name: string;
  color: string;
  of(figures: Figures): number | null;
  /** What a click on this series adds to the list's filters. */
  status?: string;
}

export interface Measure<Figures = ShownFigures> {
  title: string;
  shape: "bars" | "lines";
  needsUsage: boolean;
  hasFractions?: true;
  ticks?: number[];
  series: Series<Figures>[];
  format(value: number | null): string;
  tick(value: number): string;
  headline(total: Figures): [figure: string, beside: string];
  /** How the list is sorted after a click. */
  sort?: string;
}

const shortCount = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const shortCost = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
  style: "currency",
  currency: "USD",
});

export function tokenWords({ input_tokens: input = null, output_tokens: output = null }: ShownFigures): string {
  return formatCompact(totalTokensOf({ input, output }));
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
    headline: (total) => [
      formatCount(total.runs),
      `${formatCount(total.failed)} failed (${formatShare(total.failed / (total.runs || 1))})`,
    ],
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
    hasFractions: true,
    format: formatCost,
    tick: (usd) => shortCost.format(usd).replace(/\.\d$/, "$&0"),
    headline: ({ cost_usd: cost = null, cost_is_partial: isPartial, cost_may_be_high: mayBeHigh, runs }) => [
      costWords(cost, isPartial, mayBeHigh),
      cost === null
        ? "no call has both counts and a price"
        : isPartial
          ? "some calls lack a price or counts"
          : mayBeHigh
            ? "some discounts are not known"
            : `${formatCost(cost / runs)} a run`,
    ],
    sort: "cost",
  },
];

type Score = ScoreFigures["scores"][number];

/** Labels have no mean, so they are counted. */
export function measureOfScore({ name, type }: Score): Measure<Score["series"][number]> {
  const title = `Score: ${name}`;
  if (type === "label") {
    const series = [{ name: "Scores", color: ACCENT, of: ({ count }: { count: number }) => count }];
    const headline = ({ count }: { count: number }): [string, string] => [
      formatCount(count),
      `${count === 1 ? "label" : "labels"} given`,
    ];
    return { title, shape: "bars", needsUsage: true, series, format: formatCount, tick: shortCount.format, headline };
  }
  const format = type === "boolean" ? formatShare : formatScore;
  return {
    title,
    shape: "lines",
    needsUsage: true,
    hasFractions: true,
    series: [{ name: type === "boolean" ? "Yes" : "Mean", color: ACCENT, of: ({ mean }) => mean }],
    format,
    tick: format,
    ticks: type === "boolean" ? [0, 0.5, 1] : undefined,
    headline: ({ mean, count, labels }) => [
      format(mean),
      `${type === "boolean" ? "yes" : "on average"}, of ${plural(count - labels, "score")}${labels > 0 ? `, beside ${plural(labels, "label")}` : ""}`,
    ],
    sort: `score.${name}`,
  };
}
