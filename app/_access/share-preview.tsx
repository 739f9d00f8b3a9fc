import clsx from "clsx";
import { Check, ExternalLink, EyeOff } from "lucide-react";
import type { ReactElement } from "react";
import { reaches, type Level } from "@/lib/levels/level";
import type { RunDetail } from "@/lib/reader/run-view";
import { api } from "../_ui/api";
import { formatCompact, formatCost, plural } from "../_ui/format";
import { withoutMarks } from "../_ui/markdown-text";
import { CutAtEnd } from "../_ui/one-line";
import { runApiPath, runPath, withQuery } from "../_ui/paths";
import { titleOf } from "../_ui/run-words";
import { useLoaded } from "../_ui/use-loaded";

const listed = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(" · ");

const ROWS: { from: Level; what: string; sample: (run: RunDetail) => string }[] = [
  {
    from: "names",
    what: "Steps, models, tools and timing",
    sample: (run) => listed(plural(run.steps, "step"), ...run.models, ...run.tools),
  },
  {
    from: "usage",
    what: "Tokens and cost",
    sample: ({ input_tokens, output_tokens, cost_usd }) =>
      listed(
        typeof input_tokens === "number" && `${formatCompact(input_tokens)} in`,
        typeof output_tokens === "number" && `${formatCompact(output_tokens)} out`,
        typeof cost_usd === "number" && formatCost(cost_usd),
      ),
  },
  {
    from: "bodies",
    what: "Prompts, answers, errors and files",
    sample: (run) => (run.answer ? withoutMarks(run.answer.slice(0, 200)) : (run.error ?? "").slice(0, 200)),
  },
];

interface SharePreviewProps {
  run: { project: string; id: string };
  level: Level;
  step: string | null;
}

/** The run as the server cuts it to the link's level. */
export function SharePreview({ run, level, step }: SharePreviewProps): ReactElement {
  const path = withQuery(runApiPath(run), { level });
  const { value, loading, error } = useLoaded(path, (signal) => api<RunDetail>("GET", path, undefined, signal));
  const shown = loading || error ? undefined : value;
  return (
    <section aria-label="Preview" className="rounded-lg border bg-sunken">
      <div className="flex h-9 items-center justify-between gap-3 border-b px-3">
        <p className="flex min-w-0 gap-1">
          <span className="shrink-0 text-faint">They will see </span>
          <span className="truncate font-medium">
            <CutAtEnd>{shown ? titleOf(shown) : "…"}</CutAtEnd>
          </span>
        </p>
        <a
          href={runPath(run, { level, step })}
          target="_blank"
          className="link flex shrink-0 items-center gap-1 text-xs"
        >
          Full preview
          <ExternalLink className="size-3" />
        </a>
      </div>
      <ul className="flex flex-col gap-2 p-3">
        {ROWS.map(({ from, what, sample }) => {
          const isShown = reaches(level, from);
          return (
            <li key={from} className={clsx("flex gap-2", !isShown && "text-faint")}>
              {isShown ? (
                <Check className="mt-0.5 size-3.5 shrink-0 text-good" />
              ) : (
                <EyeOff className="mt-0.5 size-3.5 shrink-0" />
              )}
              <span className="min-w-0">
                {what}
                <span className="block h-4 truncate text-xs text-faint">
                  <CutAtEnd>{isShown ? shown && sample(shown) : "Hidden"}</CutAtEnd>
                </span>
              </span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
