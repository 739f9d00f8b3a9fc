"use client";

import { ArrowLeftRight, ChevronDown, ChevronUp, Eraser, ListTree } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useState, type ReactElement } from "react";
import { ButtonLink, IconButton } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { formatCount, plural } from "@/app/_ui/format";
import { KeysDialog } from "@/app/_ui/keys-dialog";
import { LevelBadge } from "@/app/_ui/level-badge";
import { Notice } from "@/app/_ui/notice";
import { runKey, withQuery } from "@/app/_ui/paths";
import { replaceQuery } from "@/app/_ui/query";
import { useKeys } from "@/app/_ui/use-keys";
import type { Comparison } from "@/lib/reader/step-view";
import { Outcomes } from "./outcomes";
import { PairDetails } from "./pair-details";
import { PairList } from "./pair-list";
import { RunTotals } from "./run-totals";

// Safari limits how often the address may change, and a held key would pass that.
const ADDRESS_PAUSE_MS = 300;

function verdictOf({ pairs, run_differences: ofRuns }: Comparison, steps: number): string {
  const ofSteps = steps > 0 && `Differences in ${formatCount(steps)} of ${plural(pairs.length, "step")}.`;
  const ofWholes = ofRuns.length > 0 && `The runs differ in their ${new Intl.ListFormat("en").format(ofRuns)}.`;
  return [ofWholes, ofSteps].filter(Boolean).join(" ") || "No step differs, as far as this level shows.";
}

export function CompareView({ comparison }: { comparison: Comparison }): ReactElement {
  const { pairs, left, right, level } = comparison;
  const query = useSearchParams();
  const [picked, setPicked] = useState(() => Number(query.get("row") ?? NaN));
  const isPicked = pairs[picked] !== undefined;
  const chosen = isPicked ? picked : (comparison.first_divergence ?? 0);
  useEffect(() => {
    const timer = setTimeout(() => isPicked && replaceQuery({ row: String(picked) }), ADDRESS_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [picked, isPicked]);

  const differing = pairs.flatMap(({ differences }, at) => (differences.length > 0 ? [at] : []));
  const [before, after] = [differing.findLast((at) => at < chosen), differing.find((at) => at > chosen)];
  function choose(at: number | undefined): void {
    if (at !== undefined && pairs[at] !== undefined) setPicked(at);
  }
  useKeys(
    {
      j: () => choose(chosen + 1),
      k: () => choose(chosen - 1),
      n: () => choose(after),
      p: () => choose(before),
    },
    { repeat: true },
  );

  const pair = pairs[chosen];
  const isOpen = left.evidence === "open" || right.evidence === "open";
  return (
    <div className="flex h-full min-h-160 flex-col">
      <div className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-2 border-b px-4 py-2">
        <h1 className="text-lg font-semibold tracking-tight">Compare</h1>
        <LevelBadge level={level} />
        <p className="text-muted max-sm:order-last max-sm:basis-full sm:ml-2">
          {verdictOf(comparison, differing.length)}
          {isOpen && " A run is still open: reload for its later steps."}
        </p>
        <span className="ml-auto flex items-center gap-1">
          <IconButton
            icon={ChevronUp}
            label="Previous difference"
            disabled={before === undefined}
            onClick={() => choose(before)}
          />
          <IconButton
            icon={ChevronDown}
            label="Next difference"
            disabled={after === undefined}
            onClick={() => choose(after)}
          />
          <ButtonLink
            size="sm"
            prefetch={false}
            href={withQuery("/compare", { left: runKey(right), right: runKey(left), level: query.get("level") })}
          >
            <ArrowLeftRight /> Swap
          </ButtonLink>
          <KeysDialog
            keys={[
              ["Next or previous step", "J", "K"],
              ["Next or previous difference", "N", "P"],
            ]}
          />
        </span>
      </div>
      <RunTotals comparison={comparison} />
      <Outcomes comparison={comparison} />
      {[left, right].map(
        (run, at) =>
          run.stored === level && (
            <Notice key={at} icon={Eraser} className="rounded-none border-b px-4!">
              {run.bodies_erased_at === undefined
                ? `Only ${level} of ${"AB"[at]} was stored`
                : `The bodies of ${"AB"[at]} were erased`}
              , so both runs are compared at the {level} level.
            </Notice>
          ),
      )}
      {comparison.truncated && (
        <Notice tone="warn" className="rounded-none">
          A run is too long to compare whole, so differences near its end may be wrong or missing. The totals are of the
          whole runs.
        </Notice>
      )}
      {pair === undefined ? (
        <EmptyState icon={ListTree} title="Neither run has a step" />
      ) : (
        <div className="grid min-h-0 flex-1 max-lg:grid-rows-[2fr_3fr] lg:grid-cols-2">
          <PairList comparison={comparison} chosen={chosen} onChoose={choose} />
          <PairDetails comparison={comparison} pair={pair} />
        </div>
      )}
    </div>
  );
}
