"use client";

import { CircleCheck } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { MouseEvent, ReactElement } from "react";
import { Button, ButtonLink, IconButton } from "@/app/_ui/button";
import { formatCount } from "@/app/_ui/format";
import { KeysDialog, type KeyList } from "@/app/_ui/keys-dialog";
import { EmptyList, ListPage, Pager } from "@/app/_ui/list-page";
import { CutAtEnd, OneLine } from "@/app/_ui/one-line";
import { Notice } from "@/app/_ui/notice";
import { problemPath, projectApiPath, withQuery } from "@/app/_ui/paths";
import { PeriodMenu, periodQuery, usePeriod, type Period } from "@/app/_ui/period";
import { changeQuery } from "@/app/_ui/query";
import { LIST_HEAD, LIST_HEAD_ROW } from "@/app/_ui/sort-head";
import { Time } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import { useRead } from "@/app/_ui/use-read";
import { COVERING_LINK, LINKED_ROW, useRowKeys } from "@/app/_ui/use-row-keys";
import type { ProblemPage } from "@/lib/features/problems/view";
import type { Level } from "@/lib/levels/level";
import { problemTitle } from "@/lib/outline/triage/problem-title";
import { FLAGS } from "@/lib/outline/triage/flags";
import type { ProblemState } from "@/lib/reader/problem-view";
import { DECISIONS, decisionsFor, REFRESH_MS, StateBadge, Trend, useDecide } from "./parts";

const KEYS: KeyList = [
  ["Next or previous problem", "J", "K", "↓", "↑"],
  ["Open the problem", "Enter"],
  ["Resolve, ignore or reopen it", "R", "I", "O"],
];

const TABS = {
  open: { label: "Open", states: ["open", "returned"] },
  resolved: { label: "Resolved", states: ["resolved"] },
  ignored: { label: "Ignored", states: ["ignored"] },
} satisfies Record<string, { label: string; states: ProblemState[] }>;

const TAB_NAMES = Object.keys(TABS) as (keyof typeof TABS)[];
const FIGURE = "text-right tabular-nums";

interface ProblemTableProps {
  project: string;
  period: Period | null;
  page: ProblemPage;
  decide: ReturnType<typeof useDecide>;
}

/** The row is about to leave the list, so the keyboard goes on from its neighbour. A pointer's click has a count. */
function leaveRow({ currentTarget, detail }: MouseEvent): void {
  const row = currentTarget.closest("tr");
  if (detail === 0) (row?.nextElementSibling ?? row?.previousElementSibling)?.querySelector("a")?.focus();
}

function ProblemTable({ project, period, page: { problems, days }, decide }: ProblemTableProps): ReactElement {
  const hasUsers = problems.some(({ user_count }) => user_count !== undefined);
  const hasAgents = problems.some(({ agent }) => agent !== null);
  function press(key: string): void {
    document.activeElement?.closest("tr")?.querySelector<HTMLElement>(`[data-key=${key}]`)?.click();
  }
  useKeys(Object.fromEntries(Object.values(DECISIONS).map(({ key }) => [key, () => press(key)])));
  return (
    <table aria-label="Problems" className="w-full table-fixed text-left">
      <thead className={LIST_HEAD}>
        <tr className={LIST_HEAD_ROW}>
          <th className="pl-4!">Problem</th>
          {hasAgents && <th className="w-32 max-lg:hidden">Agent</th>}
          <th className="w-36 max-sm:hidden">{days.length} days</th>
          <th className="w-16 text-right">Runs</th>
          {hasUsers && <th className="w-22 text-right max-md:hidden">End users</th>}
          <th className="w-30 text-right max-xl:hidden">First seen</th>
          <th className="w-30 text-right max-md:hidden">Last seen</th>
          <th className="w-22">
            <span className="sr-only">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody {...useRowKeys()}>
        {problems.map((problem) => (
          <tr key={problem.id} className={LINKED_ROW}>
            <td className="py-2 pl-4!">
              <div className="flex items-center gap-2">
                <Link
                  href={withQuery(problemPath(project, problem.id), periodQuery(period))}
                  prefetch={false}
                  className={COVERING_LINK}
                >
                  <CutAtEnd>{problemTitle(problem)}</CutAtEnd>
                </Link>
                {problem.state === "returned" && <StateBadge state={problem.state} />}
              </div>
              {problem.message && <OneLine className="text-xs">{problem.message}</OneLine>}
              <p className="truncate text-xs text-faint lg:hidden">
                <bdi>{problem.agent}</bdi>
                <span className="md:hidden">
                  {problem.agent && " · "}Last seen <Time at={problem.last_at} format="short" />
                </span>
              </p>
            </td>
            {hasAgents && (
              <td className="max-lg:hidden">
                <CutAtEnd>{problem.agent}</CutAtEnd>
              </td>
            )}
            <td className="max-sm:hidden">
              <Trend days={days} trend={problem.trend} className="h-5" />
            </td>
            <td className={`${FIGURE} font-medium text-ink`}>{formatCount(problem.runs)}</td>
            {hasUsers && <td className={`${FIGURE} max-md:hidden`}>{formatCount(problem.user_count)}</td>}
            <td className={`${FIGURE} max-xl:hidden`}>
              <Time at={problem.first_at} format="short" />
            </td>
            <td className={`${FIGURE} max-md:hidden`}>
              <Time at={problem.last_at} format="short" />
            </td>
            <td className="pr-3! text-right">
              {decisionsFor(problem.state).map((state) => (
                <IconButton
                  key={state}
                  icon={DECISIONS[state].icon}
                  label={DECISIONS[state].label}
                  data-key={DECISIONS[state].key}
                  onClick={(event) => {
                    void decide.run(problem.id, state);
                    leaveRow(event);
                  }}
                  className="relative z-1 align-middle"
                />
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ProblemList({ project, level }: { project: string; level: Level }): ReactElement {
  const query = useSearchParams();
  const period = usePeriod();
  const tab = TAB_NAMES.find((name) => name === query.get("state")) ?? "open";
  const asked = { ...period, range: null, state: TABS[tab].states, cursor: query.get("cursor") };
  const read = useRead<ProblemPage>(period && withQuery(`${projectApiPath(project)}/problems`, asked), REFRESH_MS);
  const page = read.value;
  const decide = useDecide(project, read.retry);
  const tabs = (
    <div role="group" aria-label="State" className="flex gap-0.5">
      {TAB_NAMES.map((name) => (
        <Button
          key={name}
          variant="ghost"
          size="sm"
          aria-pressed={name === tab}
          onClick={() => changeQuery({ state: name, cursor: null })}
        >
          {TABS[name].label}{" "}
          {page && (
            <span className="font-normal tabular-nums">
              {formatCount(TABS[name].states.reduce((sum, state) => sum + page.counts[state], 0))}
            </span>
          )}
        </Button>
      ))}
    </div>
  );
  const flagged = withQuery("/", { project, flag: FLAGS, since: period?.since, until: period?.until });
  const actions = (
    <>
      <ButtonLink href={flagged} prefetch={false} size="sm" variant="ghost" className="max-sm:hidden">
        Flagged runs
      </ButtonLink>
      <PeriodMenu period={period} />
      <KeysDialog keys={KEYS} />
    </>
  );
  return (
    <ListPage title="Problems" level={level} tools={tabs} actions={actions} read={read}>
      {decide.error && (
        <Notice tone="bad" className="m-4">
          {decide.error}
        </Notice>
      )}
      {page?.problems.length === 0 && (
        <EmptyList icon={CircleCheck} title={`No ${tab} problems${period?.since ? " in this period" : ""}`}>
          Failed runs are grouped here by their agent, the step that failed and the class of the error.
        </EmptyList>
      )}
      {page && page.problems.length > 0 && (
        <ProblemTable project={project} period={period} page={page} decide={decide} />
      )}
      {page && <Pager next={page.next_cursor} />}
    </ListPage>
  );
}
