"use client";

import { EyeOff, List } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState, type ReactElement } from "react";
import { Figures } from "@/app/_run/details/facts";
import { OtherRuns } from "@/app/_run/transcript/thread";
import { useExchangeReader } from "@/app/_run/transcript/use-thread";
import { api } from "@/app/_ui/api";
import { Button, ButtonLink } from "@/app/_ui/button";
import { formatCount } from "@/app/_ui/format";
import { KeysDialog, type KeyList } from "@/app/_ui/keys-dialog";
import { LabelLink, threadName } from "@/app/_ui/label-link";
import { ListPage } from "@/app/_ui/list-page";
import { Notice } from "@/app/_ui/notice";
import { projectApiPath, projectPath, runApiPath, userPath, withQuery } from "@/app/_ui/paths";
import { RunLines } from "@/app/_ui/run-lines";
import { costWords } from "@/app/_ui/run-words";
import { Time } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import { useLoaded } from "@/app/_ui/use-loaded";
import { useRead } from "@/app/_ui/use-read";
import { useRepeat } from "@/app/_ui/use-repeat";
import type { ThreadPage } from "@/lib/features/threads/view";
import { reaches, type Level } from "@/lib/levels/level";
import { isOfCost } from "@/lib/outline/doubts";
import type { RunPage, RunView } from "@/lib/reader/run-view";

const [FIRST_RUNS, MORE_RUNS, MOST_AT_ONCE] = [20, 50, 200];
const REFRESH_MS = 4000;
const KEYS: KeyList = [
  ["Next or previous run", "J", "K"],
  ["Open it", "Enter"],
];

async function latestRuns(project: string, thread: string, count: number, signal: AbortSignal): Promise<RunView[]> {
  const runs: RunView[] = [];
  for (let cursor: string | null | undefined; cursor !== null && runs.length < count;) {
    const limit = Math.min(MOST_AT_ONCE, count - runs.length);
    const page: RunPage = await api(
      "GET",
      withQuery("/api/runs", { project, thread, limit, cursor }),
      undefined,
      signal,
    );
    runs.push(...page.runs);
    cursor = page.next_cursor;
  }
  return runs.reverse();
}

/** A list is at the project's level, and an approved request may open its runs further. */
async function runAt(level: Level, run: RunView, signal: AbortSignal): Promise<RunView> {
  return reaches(run.level, level) ? run : api<RunView>("GET", runApiPath(run), undefined, signal);
}

function turnTo(link: HTMLElement | undefined): void {
  link?.focus({ preventScroll: true });
  link?.scrollIntoView({ block: "center" });
}

/** A thread as one conversation, from its end. */
export function Thread({ project, level, id }: { project: string; level: Level; id: string }): ReactElement {
  const page = useRead<ThreadPage>(withQuery(`${projectApiPath(project)}/threads`, { thread: id }), REFRESH_MS).value;
  const [thread] = page?.threads ?? [];
  const [count, setCount] = useState(FIRST_RUNS);
  const saidIn = useExchangeReader(level);
  const read = useLoaded(thread ? `${count} ${thread.runs} ${thread.failed}` : null, async (signal) => {
    const listed = await latestRuns(project, id, count, signal);
    const runs = await Promise.all(listed.map((run) => runAt(level, run, signal)));
    return Promise.all(runs.map((run) => (level === "bodies" ? saidIn(run, signal) : { run, said: null })));
  });
  // What was read before an approval has no words, and must not pass for runs that could not be read.
  const runs = read.value?.every(({ run }) => reaches(run.level, level)) ? read.value : undefined;
  useRepeat(!read.loading && runs?.some(({ run }) => run.evidence === "open") ? REFRESH_MS : null, read.retry);

  const end = useRef<HTMLDivElement>(null);
  const isLong = runs !== undefined && runs.length >= FIRST_RUNS;
  useEffect(() => {
    if (isLong) end.current?.scrollIntoView();
  }, [isLong]);

  const runLinks = (): HTMLElement[] => [
    ...(end.current?.parentElement?.querySelectorAll<HTMLElement>("[data-run]") ?? []),
  ];

  // Earlier runs come in above, and would push the one being read out of sight.
  const beingRead = useRef<HTMLElement>(undefined);
  function showEarlier(): void {
    beingRead.current = runLinks()[0];
    setCount(count + MORE_RUNS);
  }
  useLayoutEffect(() => {
    turnTo(beingRead.current);
    beingRead.current = undefined;
  }, [runs?.length]);

  function focusBy(runs: number): void {
    const links = runLinks();
    const at = links.findIndex((link) => link === document.activeElement);
    turnTo(at === -1 ? links.at(runs > 0 ? 0 : -1) : links[at + runs]);
  }
  useKeys({ j: () => focusBy(1), k: () => focusBy(-1) }, { repeat: true });

  const left = (thread?.runs ?? 0) - (runs?.length ?? Infinity);
  const mayBeHigh = left > 0 ? page?.cost_may_be_high : runs?.some(({ run }) => run.unreported?.some(isOfCost));
  return (
    <ListPage
      title={thread?.title || threadName(id, thread?.thread_id)}
      parent={{ label: "Threads", href: `${projectPath(project)}/threads` }}
      level={level}
      actions={
        <>
          <ButtonLink size="sm" prefetch={false} href={withQuery("/", { project, thread: id })}>
            <List /> As a list
          </ButtonLink>
          <KeysDialog keys={KEYS} />
        </>
      }
      read={read}
    >
      <section
        aria-label="Conversation"
        hidden={runs === undefined}
        className="mx-auto flex max-w-3xl flex-col gap-2 px-4 pt-4 pb-10 wrap-anywhere md:px-6"
      >
        {thread && (
          <Figures
            facts={[
              ["End user", thread.user && <LabelLink href={userPath(project, thread.user)}>{thread.user}</LabelLink>],
              ["Thread", thread.thread_id],
              ["Agent", thread.agent],
              ["Runs", formatCount(thread.runs)],
              ["Failed", thread.failed > 0 && formatCount(thread.failed)],
              [
                "Cost",
                typeof thread.cost_usd === "number" && costWords(thread.cost_usd, thread.cost_is_partial, mayBeHigh),
              ],
              ["Began", <Time key="began" at={thread.first_at} />],
            ]}
          />
        )}
        {level !== "bodies" && (
          <Notice icon={EyeOff} className="my-2">
            The words of this conversation are hidden at the {level} level. You can ask to see them from any of its
            runs.
          </Notice>
        )}
        {left > 0 && runs?.length === count && (
          <Button busy={read.loading} onClick={showEarlier} className="mt-2">
            Show earlier runs ({formatCount(left)} left)
          </Button>
        )}
        {runs &&
          (level === "bodies" ? (
            <OtherRuns runs={runs} />
          ) : (
            <RunLines runs={runs.map(({ run }) => run)} empty="Its runs are gone." saysFailure />
          ))}
        <div ref={end} />
      </section>
    </ListPage>
  );
}
