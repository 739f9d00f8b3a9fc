import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import Link from "next/link";
import { useEffect, useRef, type KeyboardEvent, type ReactElement, type ReactNode } from "react";
import { Badge } from "@/app/_ui/badge";
import { formatCompact, formatCount, formatDuration, UNKNOWN } from "@/app/_ui/format";
import { runKey, runPath } from "@/app/_ui/paths";
import { costWords, durationOf, titleOf } from "@/app/_ui/run-words";
import type { ShellProject } from "@/app/_ui/shell/site-nav";
import { StatusMark } from "@/app/_ui/status-mark";
import { Time, TimeZone } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import { useNow } from "@/app/_ui/use-now";
import { reaches } from "@/lib/levels/level";
import { tokensOf } from "@/lib/outline/tree/sums";
import type { ListedRun, RunMatch } from "@/lib/reader/run-view";
import type { Sort } from "@/lib/features/search/query";
import type { ChangeList, ListAddress } from "./address";

const FIGURE = "text-right tabular-nums";
const COLUMNS = {
  choice: "w-9 p-0!",
  status: "w-28 pl-0! max-lg:w-6",
  project: "w-24 max-xl:hidden",
  agent: "w-34 max-lg:hidden max-2xl:in-data-crowded:w-28",
  models: "w-40 max-xl:hidden max-2xl:in-data-crowded:w-36",
  steps: `w-16 max-xl:hidden max-2xl:in-data-crowded:hidden ${FIGURE}`,
  duration: `w-22 max-sm:hidden ${FIGURE}`,
  tokens: `w-20 max-md:hidden ${FIGURE}`,
  cost: `w-22 max-md:hidden ${FIGURE}`,
  began: `w-38 pr-4! max-sm:w-28 ${FIGURE}`,
};

interface Shown {
  project: boolean;
  /** Where no title is shown, the agent names the run and needs no column. */
  agent: boolean;
  usage: boolean;
}

/** The run that was opened from the list, so that going back returns to its row. */
let lastOpened: string | null = null;

function remember(run: ListedRun): void {
  lastOpened = runKey(run);
}

function recall(): string | null {
  const key = lastOpened;
  lastOpened = null;
  return key;
}

function Hidden(): ReactElement {
  return (
    <span title="Hidden at the names level" className="text-xs text-faint">
      hidden
    </span>
  );
}

function Snippet({ match: { text, marks } }: { match: RunMatch }): ReactElement {
  return (
    <p className="line-clamp-2 text-xs wrap-anywhere whitespace-normal">
      {marks.map(([from, to], at) => (
        <span key={from}>
          {text.slice(marks[at - 1]?.[1] ?? 0, from)}
          <mark>{text.slice(from, to)}</mark>
        </span>
      ))}
      {text.slice(marks.at(-1)?.[1] ?? 0)}
    </p>
  );
}

interface RunRowProps {
  run: ListedRun;
  shown: Shown;
  q: string | undefined;
  isChosen: boolean;
  onChoose: () => void;
}

function RunRow({ run, shown, q, isChosen, onChoose }: RunRowProps): ReactElement {
  const now = useNow(run.status === "running" && run.evidence === "open", 500);
  const hasUsage = reaches(run.level, "usage");
  const [model, ...otherModels] = run.models;
  const title = titleOf(run);
  const duration = formatDuration(durationOf(run, now));
  const tokens = tokensOf({ input: run.input_tokens ?? null, output: run.output_tokens ?? null });
  return (
    <tr
      data-run={runKey(run)}
      className="relative h-9 max-sm:h-13 scroll-mt-8 border-b text-muted *:truncate *:px-2 hover:bg-sunken has-checked:bg-accent-soft has-focus-visible:bg-accent-soft"
    >
      <td className={COLUMNS.choice}>
        <label className="relative z-1 grid h-8 cursor-pointer place-items-center pl-1">
          <input
            type="checkbox"
            aria-label={`Compare ${title}`}
            checked={isChosen}
            onChange={onChoose}
            className="size-3.5 cursor-pointer accent-accent-solid opacity-40 in-[tr:hover]:opacity-100 checked:opacity-100 focus-visible:opacity-100"
          />
        </label>
      </td>
      <td className={clsx(COLUMNS.status, "max-lg:text-clip! max-lg:[&_span_span]:sr-only")}>
        <StatusMark status={run.status} />
      </td>
      <td className="py-1.5">
        <div className="flex items-center gap-2">
          <Link
            // A match too deep in a run for a snippet is left to the run page's own search.
            href={runPath(run, run.match ? { step: run.match.step } : { find: q })}
            prefetch={false}
            title={run.error ?? title}
            onClick={() => remember(run)}
            className="truncate font-medium text-ink outline-none max-sm:line-clamp-2 max-sm:whitespace-normal max-sm:wrap-anywhere after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
          >
            {title}
          </Link>
          {run.sample && <Badge>Sample</Badge>}
          {run.evidence === "broken" && <Badge tone="bad">Does not verify</Badge>}
          {title === run.agent && (
            <span className="min-w-0 flex-1 basis-0 truncate font-mono text-xs text-faint">{run.id}</span>
          )}
        </div>
        {run.error && !run.match && <p className="truncate text-xs text-bad">{run.error}</p>}
        {run.match && <Snippet match={run.match} />}
      </td>
      {shown.project && <td className={COLUMNS.project}>{run.project}</td>}
      {shown.agent && <td className={COLUMNS.agent}>{run.agent ?? UNKNOWN}</td>}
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
      <td className={COLUMNS.duration}>{duration}</td>
      {shown.usage && (
        <>
          <td className={COLUMNS.tokens}>{hasUsage ? formatCompact(tokens) : <Hidden />}</td>
          <td className={COLUMNS.cost}>{hasUsage ? costWords(run.cost_usd, run.cost_is_partial) : <Hidden />}</td>
        </>
      )}
      <td className={clsx(COLUMNS.began, "max-sm:text-xs")}>
        <Time at={run.started_at} format="short" />
        <p className="text-faint sm:hidden">{duration}</p>
      </td>
    </tr>
  );
}

interface Sorting {
  address: ListAddress;
  onChange: ChangeList;
}

function SortHead({
  sort,
  className,
  address,
  onChange,
  children,
}: Sorting & { sort: Sort; className: string; children: ReactNode }): ReactElement {
  const isCurrent = (address.sort ?? "time") === sort;
  const isAscending = isCurrent && address.order === "asc";
  const Arrow = isAscending ? ArrowUp : ArrowDown;
  const next = { sort: sort === "time" ? undefined : sort, order: isCurrent && !isAscending ? "asc" : undefined };
  return (
    <th className={className} aria-sort={!isCurrent ? undefined : isAscending ? "ascending" : "descending"}>
      <button
        type="button"
        onClick={() => onChange(next)}
        className={clsx(
          "group inline-flex h-7 items-center gap-1 -outline-offset-1 hover:text-ink",
          isCurrent && "text-ink",
        )}
      >
        <Arrow className={clsx("size-3 shrink-0", !isCurrent && "opacity-0 group-hover:opacity-50")} />
        <span>{children}</span>
      </button>
    </th>
  );
}

interface RunTableProps extends Sorting {
  runs: readonly ListedRun[];
  /** The runs to compare, each as project/id. */
  chosen: readonly string[];
  onChoose: (key: string) => void;
  projects: readonly ShellProject[];
  onPointer: (isOver: boolean) => void;
}

export function RunTable({ runs, projects, chosen, onChoose, onPointer, ...sorting }: RunTableProps): ReactElement {
  const shown = {
    project: projects.length > 1,
    agent: projects.some(({ level }) => level === "bodies"),
    usage: projects.some(({ level }) => reaches(level, "usage")),
  };
  const body = useRef<HTMLTableSectionElement>(null);
  function focusBy(rows: number): void {
    const all = [...(body.current?.rows ?? [])];
    const row = all[Math.max(0, all.findIndex((each) => each.contains(document.activeElement)) + rows)];
    row?.querySelector("a")?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }
  function onKeyDown(event: KeyboardEvent): void {
    const rows = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (rows === undefined) return;
    event.preventDefault();
    focusBy(rows);
  }
  useEffect(() => {
    const key = recall();
    [...(body.current?.rows ?? [])]
      .find(({ dataset }) => dataset.run === key)
      ?.querySelector("a")
      ?.focus();
  }, []);
  useKeys({
    j: () => focusBy(1),
    k: () => focusBy(-1),
    x: () => document.activeElement?.closest("tr")?.querySelector("input")?.click(),
  });

  return (
    // With every column a laptop has no room left for the titles, which are what a reader looks for.
    <table
      aria-label="Runs"
      data-crowded={(shown.project && shown.agent) || undefined}
      className="w-full table-fixed text-left"
    >
      <thead className="sticky top-0 z-10 bg-surface shadow-[inset_0_-1px_var(--color-line)]">
        <tr className="h-8 text-xs text-faint *:truncate *:px-2 *:font-medium">
          <th className={COLUMNS.choice}>
            <span className="sr-only">Compare</span>
          </th>
          <th className={COLUMNS.status}>
            <span className="max-lg:sr-only">Status</span>
          </th>
          <th>Run</th>
          {shown.project && <th className={COLUMNS.project}>Project</th>}
          {shown.agent && <th className={COLUMNS.agent}>Agent</th>}
          <th className={COLUMNS.models}>Models</th>
          <th className={COLUMNS.steps}>Steps</th>
          <SortHead sort="duration" className={COLUMNS.duration} {...sorting}>
            Duration
          </SortHead>
          {shown.usage && (
            <SortHead sort="tokens" className={COLUMNS.tokens} {...sorting}>
              Tokens
            </SortHead>
          )}
          {shown.usage && (
            <SortHead sort="cost" className={COLUMNS.cost} {...sorting}>
              Cost
            </SortHead>
          )}
          <SortHead sort="time" className={COLUMNS.began} {...sorting}>
            <span className="max-sm:sr-only">Began </span>
            <span className="sm:before:content-['('] sm:after:content-[')']">
              <TimeZone />
            </span>
          </SortHead>
        </tr>
      </thead>
      <tbody
        ref={body}
        onKeyDown={onKeyDown}
        onPointerMove={({ pointerType }) => pointerType === "mouse" && onPointer(true)}
        onPointerLeave={() => onPointer(false)}
      >
        {runs.map((run) => (
          <RunRow
            key={runKey(run)}
            run={run}
            shown={shown}
            q={sorting.address.q}
            isChosen={chosen.includes(runKey(run))}
            onChoose={() => onChoose(runKey(run))}
          />
        ))}
      </tbody>
    </table>
  );
}
