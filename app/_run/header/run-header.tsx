import { ChevronRight, CirclePlay, ShieldAlert, ShieldCheck, ShieldEllipsis, ShieldX } from "lucide-react";
import Link from "next/link";
import type { ReactElement, ReactNode } from "react";
import { Badge } from "@/app/_ui/badge";
import { DoubtNote, statusDoubtOf } from "@/app/_ui/doubt-note";
import { FlagBadges } from "@/app/_ui/flag-badges";
import { formatCompact, formatCount, formatDuration, plural } from "@/app/_ui/format";
import { useListPath } from "@/app/_ui/last-list";
import { CutAtEnd } from "@/app/_ui/one-line";
import { problemPath } from "@/app/_ui/paths";
import { costWords, durationOf, titleOf } from "@/app/_ui/run-words";
import { StatusMark } from "@/app/_ui/status-mark";
import { Time } from "@/app/_ui/time";
import { useNow } from "@/app/_ui/use-now";
import { caveatWords } from "@/lib/outline/caveats";
import { isOfCost } from "@/lib/outline/doubts";
import { totalTokensOf } from "@/lib/outline/tree/sums";
import type { Tree } from "@/lib/outline/tree/tree";
import type { RunDetail } from "@/lib/reader/run-view";
import { whyOpen } from "../details/evidence";

const EVIDENCE = {
  sealed: {
    tone: "good",
    icon: ShieldCheck,
    label: "Verified",
    hint: "The evidence is sealed, and passes every check.",
  },
  altered: {
    tone: "warn",
    icon: ShieldAlert,
    label: "Outputs differ",
    hint: "The events verify, but the output files are not the ones that they record.",
  },
  open: {
    tone: "neutral",
    icon: ShieldEllipsis,
    label: "Not sealed yet",
    hint: null,
  },
  broken: { tone: "bad", icon: ShieldX, label: "Does not verify", hint: "The evidence is incomplete or was changed." },
} as const;

interface RunHeaderProps {
  run: RunDetail;
  shared: boolean;
  actions: ReactNode;
  marker?: ReactNode;
  /** While the player is in the past, the figures are those of that moment. */
  stood?: { tree: Tree; elapsed: number };
  /** Opens a step. */
  onChoose?: (step: string) => void;
}

function Figures({ run, stood }: Pick<RunHeaderProps, "run" | "stood">): ReactElement {
  const now = useNow(run.status === "running" && run.evidence === "open");
  const duration = stood?.elapsed ?? durationOf(run, now);
  const steps = stood?.tree.nodes.reduce((count, { step }) => count + (step.tallied ? 1 : 0), 0) ?? run.steps;
  const sums = stood?.tree.sums ?? {
    input: run.input_tokens ?? null,
    output: run.output_tokens ?? null,
    cost: run.cost_usd ?? null,
    unpriced: run.cost_is_partial,
  };
  const tokens = totalTokensOf(sums);
  const costDoubt = run.unreported?.find(isOfCost);
  return (
    <>
      {duration !== null && <li title="Duration">{formatDuration(duration)}</li>}
      <li>{plural(steps, "step")}</li>
      {tokens !== null && (
        <li title={`${formatCount(sums.input)} in, ${formatCount(sums.output)} out`}>{formatCompact(tokens)} tokens</li>
      )}
      {sums.cost !== null && (
        <li
          title={
            sums.unpriced
              ? "Some calls have no price, or tokens that their client did not report"
              : "The cost of its model calls, without a provider’s fees for its own tools"
          }
        >
          {costWords(sums.cost, sums.unpriced, costDoubt !== undefined)}
          {costDoubt && (
            <>
              {" "}
              <DoubtNote doubt={costDoubt} />
            </>
          )}
        </li>
      )}
    </>
  );
}

export function RunHeader({ run, shared, actions, marker, stood, onChoose }: RunHeaderProps): ReactElement {
  const listPath = useListPath(run.project);
  const doubt = statusDoubtOf(run);
  const evidence = EVIDENCE[run.evidence === "sealed" && run.output_problems.length > 0 ? "altered" : run.evidence];
  return (
    <div className="grid shrink-0 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-2 border-b px-4 py-3 max-md:flex max-md:flex-wrap max-md:gap-x-0.5">
      <div className="flex min-w-0 items-center gap-1.5 max-md:basis-full">
        {!shared && (
          <>
            <Link
              href={listPath}
              prefetch={false}
              className="max-w-40 shrink-0 truncate text-base text-faint hover:text-ink max-md:hidden"
            >
              Runs
            </Link>
            <ChevronRight className="size-3.5 shrink-0 text-faint max-md:hidden" />
          </>
        )}
        <h1
          title={titleOf(run)}
          dir="auto"
          className="text-lg font-semibold tracking-tight wrap-anywhere max-md:line-clamp-2 md:truncate"
        >
          <CutAtEnd from="md">{titleOf(run)}</CutAtEnd>
        </h1>
        {run.sample && <Badge className="ml-1">Sample</Badge>}
      </div>
      <div className="flex items-center justify-end gap-1.5 max-md:order-last max-md:ml-auto max-md:gap-1 max-[22rem]:gap-0.5">
        {actions}
      </div>
      <ul
        aria-label="About the run"
        className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted tabular-nums max-md:basis-full max-md:gap-x-3 max-md:text-xs"
      >
        <li
          title={run.caveat && caveatWords(run.caveat, run.returned_after)}
          className="flex flex-wrap items-center gap-x-1.5 font-medium text-ink"
        >
          {stood ? (
            <span className="flex items-center gap-1.5 text-accent">
              <CirclePlay className="size-4" />
              Replay
            </span>
          ) : (
            <StatusMark status={run.status} doubt={doubt} isExplained />
          )}
          {!stood && doubt && <DoubtNote doubt={doubt} />}
        </li>
        {run.agent !== null && run.agent !== titleOf(run) && (
          <li className="max-w-60 truncate normal-nums max-md:hidden">
            <CutAtEnd>{run.agent}</CutAtEnd>
          </li>
        )}
        <li className="max-md:hidden">
          <Time at={run.started_at} />
        </li>
        <Figures run={run} stood={stood} />
        {onChoose && run.flags.length > 0 && (
          <li className="flex flex-wrap gap-1">
            <FlagBadges run={run} onChoose={onChoose} />
          </li>
        )}
        {!shared && run.problem !== null && (
          <li>
            <Link href={problemPath(run.project, run.problem)} prefetch={false} className="link">
              Others like it
            </Link>
          </li>
        )}
      </ul>
      <div className="flex flex-wrap items-center gap-1.5 max-md:flex-1 md:justify-end">
        {marker}
        <Badge tone={evidence.tone} title={evidence.hint ?? whyOpen(run)}>
          <evidence.icon />
          <span
            className={run.evidence === "open" || (evidence.tone === "good" && !shared) ? "max-sm:sr-only" : undefined}
          >
            {evidence.label}
          </span>
        </Badge>
      </div>
    </div>
  );
}
