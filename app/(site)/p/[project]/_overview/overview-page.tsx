"use client";

import { ChartColumn, EyeOff, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useState, type ReactElement } from "react";
import { api } from "@/app/_ui/api";
import { Button, ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { KeysDialog } from "@/app/_ui/keys-dialog";
import { LevelBadge } from "@/app/_ui/level-badge";
import { Notice } from "@/app/_ui/notice";
import { PageBody, PageHeader, Skeleton } from "@/app/_ui/page-header";
import { projectApiPath, projectPath, withQuery } from "@/app/_ui/paths";
import { changeQuery } from "@/app/_ui/query";
import { TimeZone, useInBrowser } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import { useLoaded } from "@/app/_ui/use-loaded";
import { useIsVisible } from "@/app/_ui/use-media";
import { reaches, type Level } from "@/lib/levels/level";
import type { Overview } from "@/lib/features/overview/view";
import { Breakdown } from "./breakdown";
import { Chart, type ListLink } from "./chart";
import { MEASURES } from "./measures";
import { defaultRange, periodOf, RANGE_KEYS, RANGES, type Range } from "./ranges";

const REFRESH_MS = 30_000;

interface OverviewPageProps {
  project: string;
  level: Level;
  /** When the newest run began. */
  newestAt: string | null;
}

/** Moves on now and then, while the tab is in sight. */
function useSlowClock(): number {
  const [now, setNow] = useState(Date.now);
  const visible = useIsVisible();
  useEffect(() => {
    const timer = visible ? setInterval(() => setNow(Date.now()), REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [visible]);
  return now;
}

function RangeChoice({ range }: { range: Range | null }): ReactElement {
  useKeys(Object.fromEntries(RANGE_KEYS.map((key, at) => [at + 1, () => changeQuery({ range: key })])));
  return (
    <div role="group" aria-label="Period" className="flex gap-0.5 rounded-lg border p-0.5">
      {RANGE_KEYS.map((key) => (
        <Button
          key={key}
          variant="ghost"
          size="sm"
          aria-pressed={key === range}
          onClick={() => changeQuery({ range: key })}
        >
          {RANGES[key].label}
        </Button>
      ))}
    </div>
  );
}

export function OverviewPage({ project, level, newestAt }: OverviewPageProps): ReactElement {
  const query = useSearchParams();
  const now = useSlowClock();
  // The period follows the reader's clock and zone, which the server does not know.
  const range = useInBrowser()
    ? (RANGE_KEYS.find((key) => key === query.get("range")) ?? defaultRange(newestAt, now))
    : null;
  const [by, name, include] = [query.get("by"), query.get("name"), query.get("include")];
  const url = range && withQuery(`${projectApiPath(project)}/overview`, { ...periodOf(range, now), by, name, include });
  const {
    value: overview,
    error,
    retry,
  } = useLoaded(url && `${now} ${url}`, (signal) => api<Overview>("GET", url ?? "", undefined, signal));

  const hasUsage = reaches(overview?.level ?? level, "usage");
  const measures = MEASURES.filter(({ needsUsage }) => hasUsage || !needsUsage);
  const listLink: ListLink = (filters) =>
    withQuery("/", {
      project,
      include,
      since: overview?.since,
      until: overview?.until,
      ...(by && { [by]: name }),
      ...filters,
    });
  const title = (
    <span className="flex items-center gap-2">
      Overview <LevelBadge level={overview?.level ?? level} />
    </span>
  );
  const description = (
    <>
      The runs of {project}, with times in <TimeZone />. Click a chart to list the runs behind it.
    </>
  );
  const actions = (
    <>
      {name !== null && (
        <Button
          size="sm"
          aria-pressed
          variant="ghost"
          className="max-w-full"
          onClick={() => changeQuery({ by: null, name: null })}
        >
          <span className="truncate">
            Only the {by} {name}
          </span>
          <X />
        </Button>
      )}
      <RangeChoice range={range} />
      <KeysDialog
        keys={[
          ["Choose the period", "1", "2", "3", "4", "5"],
          ["In a chart: read another point", "←", "→"],
        ]}
      />
    </>
  );
  const isEmpty = overview?.total.runs === 0;
  return (
    <PageBody wide>
      <PageHeader title={title} description={description} actions={actions} />
      {error && (
        <Notice
          tone="bad"
          title="The overview could not be loaded"
          action={
            <Button size="sm" onClick={retry}>
              Try again
            </Button>
          }
        >
          {error}
        </Notice>
      )}
      {isEmpty && (
        <EmptyState
          icon={ChartColumn}
          title={newestAt === null ? "No runs yet" : "No runs in this period"}
          actions={
            newestAt === null ? (
              <ButtonLink href={`${projectPath(project)}/connect`}>Connect an agent</ButtonLink>
            ) : (
              <ButtonLink href={withQuery("/", { project })}>List all runs</ButtonLink>
            )
          }
        >
          {newestAt === null ? "The figures appear with the project's first run." : "Choose a longer period."}
        </EmptyState>
      )}
      {!isEmpty && (overview || !error) && (
        <div aria-busy={overview === undefined} className="grid gap-4 md:grid-cols-2">
          {measures.map((measure) =>
            overview ? (
              <Chart key={measure.title} measure={measure} overview={overview} listLink={listLink} />
            ) : (
              <Skeleton key={measure.title} className="h-65 rounded-lg" />
            ),
          )}
        </div>
      )}
      {!hasUsage && !isEmpty && (
        <Notice icon={EyeOff}>Tokens and cost are hidden at the names level. An admin can raise it.</Notice>
      )}
      {overview && !isEmpty && (
        <Breakdown overview={overview} query={query} listLink={listLink} onChange={changeQuery} />
      )}
    </PageBody>
  );
}
