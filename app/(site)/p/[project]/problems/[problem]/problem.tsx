"use client";

import { EyeOff } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { Figures } from "@/app/_run/details/facts";
import { Button, ButtonLink } from "@/app/_ui/button";
import { formatCount } from "@/app/_ui/format";
import { KeysDialog } from "@/app/_ui/keys-dialog";
import { ListPage } from "@/app/_ui/list-page";
import { Notice } from "@/app/_ui/notice";
import { CutAtEnd } from "@/app/_ui/one-line";
import { Card, PageBody, Section } from "@/app/_ui/page-header";
import { projectPath, runPath, withQuery } from "@/app/_ui/paths";
import { PeriodMenu, periodQuery, usePeriod } from "@/app/_ui/period";
import { RunLines } from "@/app/_ui/run-lines";
import { Time } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import { useRead } from "@/app/_ui/use-read";
import type { ProblemDetail } from "@/lib/features/problems/view";
import type { Level } from "@/lib/levels/level";
import { problemTitle } from "@/lib/outline/triage/problem-title";
import type { RunPage } from "@/lib/reader/run-view";
import { DECISIONS, decisionsFor, nameOfDay, problemApiPath, REFRESH_MS, StateBadge, Trend, useDecide } from "../parts";

const LATEST_RUNS = 10;

interface Counted {
  name: string;
  runs: number;
  href: string;
}

function Counts({
  title,
  rows,
  mono,
}: {
  title: string;
  rows: readonly Counted[] | undefined;
  mono?: boolean;
}): ReactElement | null {
  if (rows === undefined || rows.length === 0) return null;
  return (
    <div className="min-w-0 flex-1 basis-72">
      <Section title={title}>
        <ul aria-label={title} className="max-h-80 divide-y overflow-y-auto rounded-lg border">
          {rows.map(({ name, runs, href }) => (
            <li key={name}>
              <Link href={href} prefetch={false} className="flex gap-4 px-3 py-2 -outline-offset-2 hover:bg-sunken">
                <span
                  dir={mono ? "auto" : undefined}
                  className={mono ? "min-w-0 flex-1 font-mono text-xs/5 wrap-anywhere" : "flex-1 truncate"}
                >
                  {mono ? name : <CutAtEnd>{name}</CutAtEnd>}
                </span>
                <span className="text-muted tabular-nums">{formatCount(runs)}</span>
              </Link>
            </li>
          ))}
        </ul>
      </Section>
    </div>
  );
}

export function Problem({ project, id, level }: { project: string; id: string; level: Level }): ReactElement {
  const period = usePeriod();
  const read = useRead<ProblemDetail>(
    period && withQuery(problemApiPath(project, id), { ...period, range: null }),
    REFRESH_MS,
  );
  const itsRuns = { project, problem: id, since: period?.since, until: period?.until };
  const latest = useRead<RunPage>(period && withQuery("/api/runs", { ...itsRuns, limit: LATEST_RUNS }), REFRESH_MS);
  const decide = useDecide(project, read.retry);
  const problem = read.value;
  const decisions = problem ? decisionsFor(problem.state) : [];
  useKeys(Object.fromEntries(decisions.map((state) => [DECISIONS[state].key, () => void decide.run(id, state)])));

  // A problem is named as `names` shows it, so its runs may say more.
  const runs = latest.value?.runs ?? [];
  const agents = [...new Set(runs.flatMap(({ agent }) => agent ?? []))].join(", ");
  const namesStep = runs.some(({ failed_step }) => failed_step !== problem?.step);
  const hasMoreUsers = (problem?.user_count ?? 0) > (problem?.users?.length ?? 0);

  const counted = (label: string, rows: ProblemDetail["users"]): Counted[] | undefined =>
    rows?.map((row) => ({ ...row, href: withQuery("/", { ...itsRuns, [label]: row.name }) }));
  const actions = (
    <>
      <PeriodMenu period={period} />
      {decisions.map((state, at) => (
        <Button
          // By place, so that Resolve turns into Reopen and keeps the focus.
          key={at}
          size="sm"
          variant={state === "resolved" ? "primary" : "secondary"}
          icon={DECISIONS[state].icon}
          disabled={decide.busy}
          onClick={() => decide.run(id, state)}
        >
          {DECISIONS[state].label}
        </Button>
      ))}
      <KeysDialog keys={[["Resolve, ignore or reopen", "R", "I", "O"]]} />
    </>
  );
  return (
    <ListPage
      title={problem ? problemTitle(problem) : "Problem"}
      parent={{ label: "Problems", href: withQuery(`${projectPath(project)}/problems`, periodQuery(period)) }}
      level={level}
      tools={problem && problem.state !== "open" && <StateBadge state={problem.state} />}
      actions={actions}
      read={read}
    >
      {problem && (
        <PageBody>
          {decide.error && <Notice tone="bad">{decide.error}</Notice>}
          <Card className="flex flex-col gap-4">
            <Figures
              facts={[
                ["Runs", formatCount(problem.runs)],
                ["End users", problem.user_count ? formatCount(problem.user_count) : null],
                problem.agent === null ? ["Agent of the latest runs", agents || null] : ["Agent", problem.agent],
                ["First seen", <Time key="first" at={problem.first_at} />],
                ["Last seen", <Time key="last" at={problem.last_at} />],
              ]}
            />
            <div>
              <Trend days={problem.days} trend={problem.trend} className="h-20" />
              <p className="mt-1 flex justify-between text-2xs text-faint">
                <span>{nameOfDay(problem.days[0])}</span>
                <span>{nameOfDay(problem.days.at(-1))}</span>
              </p>
            </div>
          </Card>
          {problem.variants === undefined && (
            <Notice icon={EyeOff}>
              Its messages{problem.users === undefined && " and end users"} are hidden at the {level} level.
            </Notice>
          )}
          <div className="flex empty:hidden">
            <Counts
              mono
              title="Messages"
              rows={problem.variants?.map(({ message, runs, run }) => ({
                name: message,
                runs,
                href: run === null ? withQuery("/", itsRuns) : runPath({ project, id: run }),
              }))}
            />
          </div>
          <div className="flex flex-wrap gap-6 empty:hidden">
            <Counts title="Releases" rows={counted("release", problem.releases)} />
            <Counts title={hasMoreUsers ? "End users hit most" : "End users"} rows={counted("user", problem.users)} />
          </div>
          <Section
            title="Latest runs"
            actions={
              <ButtonLink size="sm" prefetch={false} href={withQuery("/", itsRuns)}>
                List all of them
              </ButtonLink>
            }
          >
            {latest.value && <RunLines runs={runs} saysFailure={namesStep} empty="None in this period." />}
            {namesStep && (
              <p className="text-xs text-faint">
                A problem is named from what every level shows. Each run’s line also draws on hidden names and the
                errors’ messages, so it is the more exact.
              </p>
            )}
          </Section>
        </PageBody>
      )}
    </ListPage>
  );
}
