import type { ReactElement } from "react";
import { formatCompact, formatCost, formatDuration } from "@/app/_ui/format";
import { reaches, type Level } from "@/lib/levels/level";
import { totalTokensOf } from "@/lib/outline/tree/sums";
import type { StepView } from "@/lib/reader/step-view";

export type Measured = Pick<StepView, "duration_ms" | "input_tokens" | "output_tokens" | "cost_usd">;

export interface Figure {
  label: string;
  of(measured: Measured): number | null;
  format(value: number | null): string;
}

const DURATION: Figure = { label: "Duration", of: (measured) => measured.duration_ms, format: formatDuration };
export const TOKENS: Figure = {
  label: "Tokens",
  of: ({ input_tokens: input = null, output_tokens: output = null }) => totalTokensOf({ input, output }),
  format: formatCompact,
};
const USAGE: Figure[] = [TOKENS, { label: "Cost", of: (measured) => measured.cost_usd ?? null, format: formatCost }];

export function figuresAt(level: Level): Figure[] {
  return reaches(level, "usage") ? [DURATION, ...USAGE] : [DURATION];
}

/** From A to B. Nothing where either is unknown. */
export function Change({
  from,
  to,
  format,
}: {
  from: number | null;
  to: number | null;
  format: Figure["format"];
}): ReactElement | null {
  if (from === null || to === null) return null;
  if (from === to) return <span className="text-faint">same</span>;
  const amount = format(Math.abs(to - from));
  // Too small to write, and "+<1ms" is no figure.
  if (amount.startsWith("<")) return <span className="text-faint">≈ same</span>;
  return (
    <span className={to > from ? "text-warn" : "text-good"}>
      {to > from ? "+" : "−"}
      {amount}
    </span>
  );
}
