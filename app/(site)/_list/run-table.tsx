import clsx from "clsx";
import Link from "next/link";
import { useRef, type ReactElement } from "react";
import { Badge } from "@/app/_ui/badge";
import { formatCompact, formatCount, formatDuration, UNKNOWN } from "@/app/_ui/format";
import { runPath } from "@/app/_ui/paths";
import { costWords, durationOf, titleOf } from "@/app/_ui/run-words";
import type { ShellProject } from "@/app/_ui/shell/site-nav";
import { StatusMark } from "@/app/_ui/status-mark";
import { Time, TimeZone } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import { useNow } from "@/app/_ui/use-now";
import { reaches } from "@/lib/levels/level";
import { tokensOf } from "@/lib/outline/tree/sums";
import type { RunView } from "@/lib/runs/run-view";

const FIGURE = "text-right tabular-nums";
const COLUMNS = {
  status: "w-32 pl-4! max-md:w-10",
  project: "w-28 max-xl:hidden",
  agent: "w-38 max-lg:hidden",
  models: "w-44 max-lg:hidden",
  steps: `w-16 max-md:hidden ${FIGURE}`,
  duration: `w-20 max-sm:hidden ${FIGURE}`,
  tokens: `w-18 max-md:hidden ${FIGURE}`,
  cost: `w-22 max-md:hidden ${FIGURE}`,
  began: `w-34 pr-4! max-sm:w-30 ${FIGURE}`,
};

interface Shown {
  project: boolean;
  usage: boolean;
}

function Hidden(): ReactElement {
  return (
    <span title="Hidden at the names level" className="text-xs text-faint">
      hidden
    </span>
  );
}

function RunRow({ run, shown }: { run: RunView; shown: Shown }): ReactElement {
  const now = useNow(run.status === "running" && run.evidence === "open", 500);
  const hasUsage = reaches(run.level, "usage");
  const [model, ...otherModels] = run.models;
  const title = titleOf(run);
  return (
    <tr className="relative h-10 border-b text-muted *:truncate *:px-2 hover:bg-sunken has-focus-visible:bg-accent-soft">
      <td className={clsx(COLUMNS.status, "max-md:text-clip! max-md:[&_span_span]:sr-only")}>
        <StatusMark status={run.status} />
      </td>
      <td>
        <div className="flex items-center gap-2">
          <Link
            href={runPath(run)}
            prefetch={false}
            className="truncate font-medium text-ink outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
          >
            {title}
          </Link>
          {run.sample && <Badge>Sample</Badge>}
          {run.evidence === "broken" && <Badge tone="bad">Does not verify</Badge>}
          <span
            className={clsx(
              "min-w-0 flex-1 basis-0 truncate text-xs max-sm:hidden",
              run.error ? "text-bad" : "font-mono text-faint",
            )}
          >
            {run.error ?? (title !== run.id && run.id)}
          </span>
        </div>
      </td>
      {shown.project && <td className={COLUMNS.project}>{run.project}</td>}
      <td className={COLUMNS.agent}>{run.agent ?? UNKNOWN}</td>
      <td className={COLUMNS.models}>
        <span className="flex gap-1.5">
          <span className="truncate">{model ?? UNKNOWN}</span>
          {otherModels.length > 0 && (
            <Badge title={otherModels.join(", ")} className="relative">
              +{otherModels.length}
            </Badge>
          )}
        </span>
      </td>
      <td className={COLUMNS.steps}>{formatCount(run.steps)}</td>
      <td className={COLUMNS.duration}>{formatDuration(durationOf(run, now))}</td>
      {shown.usage && (
        <>
          <td className={COLUMNS.tokens}>
            {hasUsage ? (
              formatCompact(tokensOf({ input: run.input_tokens ?? null, output: run.output_tokens ?? null }))
            ) : (
              <Hidden />
            )}
          </td>
          <td className={COLUMNS.cost}>{hasUsage ? costWords(run.cost_usd, run.cost_is_partial) : <Hidden />}</td>
        </>
      )}
      <td className={clsx(COLUMNS.began, "max-sm:text-xs")}>
        <Time at={run.started_at} format="short" />
      </td>
    </tr>
  );
}

interface RunTableProps {
  runs: readonly RunView[];
  projects: readonly ShellProject[];
  onPointer: (isOver: boolean) => void;
}

export function RunTable({ runs, projects, onPointer }: RunTableProps): ReactElement {
  const shown = { project: projects.length > 1, usage: projects.some(({ level }) => reaches(level, "usage")) };
  const body = useRef<HTMLTableSectionElement>(null);
  function focusBy(rows: number): void {
    const links = [...(body.current?.querySelectorAll("a") ?? [])];
    links[Math.max(0, links.findIndex((link) => link === document.activeElement) + rows)]?.focus();
  }
  useKeys({ j: () => focusBy(1), k: () => focusBy(-1) });

  return (
    <table aria-label="Runs" className="w-full table-fixed text-left">
      <thead className="sticky top-0 z-10 bg-surface shadow-[inset_0_-1px_var(--color-line)]">
        <tr className="h-8 text-xs text-faint *:truncate *:px-2 *:font-medium">
          <th className={COLUMNS.status}>
            <span className="max-md:sr-only">Status</span>
          </th>
          <th>Run</th>
          {shown.project && <th className={COLUMNS.project}>Project</th>}
          <th className={COLUMNS.agent}>Agent</th>
          <th className={COLUMNS.models}>Models</th>
          <th className={COLUMNS.steps}>Steps</th>
          <th className={COLUMNS.duration}>Duration</th>
          {shown.usage && <th className={COLUMNS.tokens}>Tokens</th>}
          {shown.usage && <th className={COLUMNS.cost}>Cost</th>}
          <th className={COLUMNS.began}>
            Began (<TimeZone />)
          </th>
        </tr>
      </thead>
      <tbody
        ref={body}
        onPointerMove={({ pointerType }) => pointerType === "mouse" && onPointer(true)}
        onPointerLeave={() => onPointer(false)}
      >
        {runs.map((run) => (
          <RunRow key={`${run.project}/${run.id}`} run={run} shown={shown} />
        ))}
      </tbody>
    </table>
  );
}
