import clsx from "clsx";
import { BellOff, Check, RotateCcw, type LucideIcon } from "lucide-react";
import type { ReactElement } from "react";
import { api } from "@/app/_ui/api";
import { Badge } from "@/app/_ui/badge";
import { plural } from "@/app/_ui/format";
import { projectApiPath } from "@/app/_ui/paths";
import { useAction, type Action } from "@/app/_ui/use-action";
import type { ProblemState } from "@/lib/reader/problem-view";

export const REFRESH_MS = 10_000;

type Decided = "open" | "resolved" | "ignored";

export const DECISIONS: Record<Decided, { label: string; icon: LucideIcon; key: string }> = {
  resolved: { label: "Resolve", icon: Check, key: "r" },
  ignored: { label: "Ignore", icon: BellOff, key: "i" },
  open: { label: "Reopen", icon: RotateCcw, key: "o" },
};

export function decisionsFor(state: ProblemState): Decided[] {
  return state === "open" || state === "returned" ? ["resolved", "ignored"] : ["open"];
}

export function problemApiPath(project: string, id: string): string {
  return `${projectApiPath(project)}/problems/${encodeURIComponent(id)}`;
}

export function useDecide(project: string, onDone: () => void): Action<[id: string, state: Decided]> {
  return useAction((id: string, state: Decided) => api("PATCH", problemApiPath(project, id), { state }).then(onDone));
}

export function StateBadge({ state }: { state: ProblemState }): ReactElement | null {
  if (state === "open") return null;
  const [tone, words] = (
    { returned: ["bad", "Returned"], resolved: ["good", "Resolved"], ignored: ["neutral", "Ignored"] } as const
  )[state];
  return <Badge tone={tone}>{words}</Badge>;
}

const dayName = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

export function nameOfDay(date: string | undefined): string {
  return date === undefined ? "" : dayName.format(new Date(date));
}

export function Trend({
  days,
  trend,
  className,
}: {
  days: readonly string[];
  trend: readonly number[];
  className: string;
}): ReactElement {
  const most = Math.max(1, ...trend);
  const sum = trend.reduce((total, runs) => total + runs, 0);
  return (
    <div
      role="img"
      aria-label={`${plural(sum, "run")} from ${nameOfDay(days[0])} to ${nameOfDay(days.at(-1))}`}
      className={clsx("flex items-end", trend.length > 31 ? "gap-0" : "gap-0.5", className)}
    >
      {trend.map((runs, at) => (
        <span
          key={days[at]}
          title={`${nameOfDay(days[at])}: ${plural(runs, "run")}`}
          style={{ height: `${(100 * runs) / most}%` }}
          className={clsx("flex-1 rounded-xs", runs === 0 ? "min-h-px bg-line-strong" : "min-h-0.5 bg-bad-solid/75")}
        />
      ))}
    </div>
  );
}
