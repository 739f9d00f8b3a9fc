import Link from "next/link";
import type { ReactElement } from "react";
import { Badge } from "@/app/_ui/badge";
import { formatCount } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
import { runPath } from "@/app/_ui/paths";
import { runCostWords, durationOf, titleOf } from "@/app/_ui/run-words";
import { StatusMark } from "@/app/_ui/status-mark";
import { Time } from "@/app/_ui/time";
import { isOfCost } from "@/lib/outline/doubts";
import type { Comparison } from "@/lib/reader/step-view";
import type { RunView } from "@/lib/reader/run-view";
import { Change, figuresAt, type Measured } from "./change";

const FIGURE = "w-24 text-right tabular-nums max-sm:w-17";

function measured(run: RunView): Measured {
  return { ...run, duration_ms: durationOf(run, null) };
}

export function RunTotals({ comparison: { left, right, level } }: { comparison: Comparison }): ReactElement {
  const figures = figuresAt(level);
  const isCostWhole = [left, right].every((run) => !run.cost_is_partial && !run.unreported?.some(isOfCost));
  return (
    <div className="shrink-0 border-b px-4 py-2">
      <table aria-label="Totals" className="w-full table-fixed text-left text-muted max-sm:text-xs">
        <thead>
          <tr className="h-6 text-xs text-faint *:font-medium">
            <th>Run</th>
            <th className={`${FIGURE} max-md:hidden`}>Steps</th>
            {figures.map(({ label }) => (
              <th key={label} className={FIGURE}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[left, right].map((run, at) => (
            <tr key={at} className="h-7">
              <td>
                <span className="flex items-center gap-2">
                  <Badge tone="accent">{"AB"[at]}</Badge>
                  <StatusMark status={run.status} iconOnly />
                  <Link href={runPath(run)} prefetch={false} className="truncate font-medium text-ink hover:underline">
                    <CutAtEnd>{titleOf(run)}</CutAtEnd>
                  </Link>
                  <span className="min-w-0 flex-1 basis-0 truncate text-xs text-faint max-md:hidden">
                    <Time at={run.started_at} /> · {run.project} · <span className="font-mono">{run.id}</span>
                  </span>
                </span>
              </td>
              <td className={`${FIGURE} max-md:hidden`}>{formatCount(run.steps)}</td>
              {figures.map(({ label, of, format }) => (
                <td key={label} className={FIGURE}>
                  {label === "Cost" ? runCostWords(run) : format(of(measured(run)))}
                </td>
              ))}
            </tr>
          ))}
          <tr className="h-7 font-medium">
            <th scope="row" className="text-xs font-medium text-faint">
              From A to B
            </th>
            <td className={`${FIGURE} max-md:hidden`}>
              <Change from={left.steps} to={right.steps} format={formatCount} />
            </td>
            {figures.map((figure) => (
              <td key={figure.label} className={FIGURE}>
                {(figure.label !== "Cost" || isCostWhole) && (
                  <Change from={figure.of(measured(left))} to={figure.of(measured(right))} format={figure.format} />
                )}
              </td>
            ))}
          </tr>
        </tbody>
      </table>
    </div>
  );
}
