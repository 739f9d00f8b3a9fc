"use client";

import { ChartColumn, EyeOff, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { fieldsIn, filterIn, hiddenValuesIn } from "@/app/_filter/fields";
import { FilterBar } from "@/app/_filter/filter-bar";
import { Button, ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { KeysDialog, type KeyList } from "@/app/_ui/keys-dialog";
import { LevelBadge } from "@/app/_ui/level-badge";
import { LoadFailed } from "@/app/_ui/load-failed";
import { Notice } from "@/app/_ui/notice";
import { CutAtEnd } from "@/app/_ui/one-line";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { projectPath, withQuery } from "@/app/_ui/paths";
import { usePeriod } from "@/app/_ui/period";
import { changeQuery } from "@/app/_ui/query";
import { defaultRange } from "@/app/_ui/ranges";
import { ScanProgress } from "@/app/_ui/scan";
import { TimeZone } from "@/app/_ui/time";
import { useRead } from "@/app/_ui/use-read";
import type { Overview } from "@/lib/features/overview/view";
import { reaches, type Level } from "@/lib/levels/level";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import { Breakdown } from "./breakdown";
import { Charts } from "./charts";
import { chartedIn } from "./choices";
import { RangeChoice } from "./range-choice";
import { narrowed, REFRESH_MS, type Selection } from "./selection";
import { isVoid, stepFor } from "./steps";

const KEYS: KeyList = [
  ["Choose the period", "1", "2", "3", "4", "5"],
  ["Add a filter", "F"],
  ["In a chart: read another point", "←", "→"],
];

const list = new Intl.ListFormat("en-US");

interface OverviewPageProps {
  /** Without it, all of the reader's. */
  project: string | undefined;
  level: Level;
  hidden: HiddenFilters;
  /** When the newest run began. */
  newestAt: string | null;
}

function NoRuns({
  project,
  newestAt,
  isFiltered,
  isBehind,
}: Pick<OverviewPageProps, "project" | "newestAt"> & { isFiltered: boolean; isBehind?: boolean }): ReactElement {
  if (newestAt === null) {
    const connect = project && <ButtonLink href={`${projectPath(project)}/connect`}>Connect an agent</ButtonLink>;
    return (
      <EmptyState icon={ChartColumn} title="No runs yet" actions={connect}>
        The figures appear with the first run.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={ChartColumn}
      title={isBehind ? "No runs of this period are counted" : "No runs in this period"}
      actions={<ButtonLink href={withQuery("/", { project })}>List all runs</ButtonLink>}
    >
      {isBehind
        ? "The list has every stored run."
        : `Choose a longer period${isFiltered ? ", or take a filter away" : ""}.`}
    </EmptyState>
  );
}

export function OverviewPage({ project, level, hidden, newestAt }: OverviewPageProps): ReactElement {
  const query = useSearchParams();
  const period = usePeriod((now) => defaultRange(newestAt, now));
  const address = { ...filterIn(query), project };
  const only = chartedIn(query);
  const steps = period && { step: stepFor(period), zone: period.zone };
  const url =
    period && !isVoid(period)
      ? withQuery("/api/overview", { ...address, ...steps, since: period.since, until: period.until, ...only })
      : null;
  const { value: overview, progress, error, retry } = useRead<Overview>(url, REFRESH_MS);

  const selection: Selection | null = steps && {
    steps,
    filter: { ...address, since: period.since ?? overview?.since, until: period.until },
  };
  const charted = selection && only ? narrowed(selection, only.by, only.name) : selection;
  const hasUsage = reaches(overview?.level ?? level, "usage");
  const unpriced = overview?.projects.filter((each) => !reaches(each.level, "usage")).map((each) => each.name) ?? [];
  const unusable = fieldsIn(address).filter((field) => field.name in hidden);
  const hiddenValues = hiddenValuesIn(address, hidden).map(({ words }) => words);
  const isEmpty = (period !== null && isVoid(period)) || overview?.total.runs === 0;
  // With only an end, the figures still have a start.
  const shown = address.until === undefined ? address : { since: overview?.since, ...address };

  const title = (
    <span className="flex items-center gap-2">
      Overview <LevelBadge level={overview?.level ?? level} />
    </span>
  );
  const description = (
    <>
      The runs of {project ?? "all your projects"}, in <TimeZone inProse />. Click a chart to list the runs behind it.
    </>
  );
  const actions = (
    <>
      <RangeChoice range={period?.range} />
      <KeysDialog keys={KEYS} />
    </>
  );
  return (
    <PageBody wide>
      <PageHeader title={title} description={description} actions={actions} />
      <div className="-my-2 flex flex-wrap items-center gap-2">
        <FilterBar address={shown} hidden={hidden} onChange={changeQuery} />
        {only !== null && (
          <Button
            size="sm"
            aria-pressed
            variant="ghost"
            className="max-w-full"
            onClick={() => changeQuery({ by: null, name: null })}
          >
            <span className="truncate">
              <CutAtEnd>{`Only the ${only.by} ${only.name}`}</CutAtEnd>
            </span>
            <X />
          </Button>
        )}
      </div>
      {error && <LoadFailed error={error} retry={retry} />}
      {overview?.is_behind && (
        <Notice tone="warn">
          The disk is full, so these figures leave out the latest runs, and no new run is stored. An admin can delete
          runs on the Storage page.
        </Notice>
      )}
      {unusable.length > 0 && (
        <Notice icon={EyeOff}>
          Where your level hides {list.format(unusable.map(({ label }) => `the ${label.toLowerCase()}`))}, that filter
          matches nothing.
        </Notice>
      )}
      {hiddenValues.length > 0 && (
        <Notice icon={EyeOff}>Where your level hides {list.format(hiddenValues)}, no run is found by that.</Notice>
      )}
      {progress !== null ? (
        <ScanProgress progress={progress} />
      ) : isEmpty ? (
        <NoRuns
          project={project}
          newestAt={newestAt}
          isBehind={overview?.is_behind}
          isFiltered={fieldsIn(address).length > 0}
        />
      ) : (
        <>
          {(overview || !error) && <Charts overview={overview} selection={charted} hasUsage={hasUsage} />}
          {!hasUsage && (
            <Notice icon={EyeOff}>Tokens and cost are hidden at the names level. An admin can raise it.</Notice>
          )}
          {hasUsage && unpriced.length > 0 && (
            <Notice icon={EyeOff}>
              Tokens and cost leave out {list.format(unpriced)}, where your level hides them.
            </Notice>
          )}
          {overview && selection && <Breakdown overview={overview} selection={selection} hidden={hidden} />}
        </>
      )}
    </PageBody>
  );
}
