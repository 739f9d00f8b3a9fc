"use client";

import { List, MessagesSquare } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { ButtonLink } from "@/app/_ui/button";
import { HiddenNote } from "@/app/_ui/hidden-note";
import { LabelLink, threadName } from "@/app/_ui/label-link";
import { EmptyList, ListPage, Pager } from "@/app/_ui/list-page";
import { projectApiPath, projectPath, threadPath, userPath, withQuery } from "@/app/_ui/paths";
import { periodQuery, usePeriod } from "@/app/_ui/period";
import { useRead } from "@/app/_ui/use-read";
import type { ThreadPage } from "@/lib/features/threads/view";
import type { Level } from "@/lib/levels/level";
import { FindBox, GroupActions, GroupTable, REFRESH_MS, useGroupQuery } from "./group-table";
import { UserTotals } from "./user-totals";

type Thread = ThreadPage["threads"][number];

/** A project's threads, or with `user` one end user's. */
export function ThreadList({ project, level, user }: { project: string; level: Level; user?: string }): ReactElement {
  const period = usePeriod();
  const asked = { ...useGroupQuery(period), user, thread: useSearchParams().get("thread") };
  const read = useRead<ThreadPage>(period && withQuery(`${projectApiPath(project)}/threads`, asked), REFRESH_MS);
  const threads = read.value?.threads;

  const agents = { heading: "Agent", cell: ({ agent }: Thread) => agent };
  const users = {
    heading: "End user",
    cell: (thread: Thread) =>
      thread.user && <LabelLink href={userPath(project, thread.user, periodQuery(period))}>{thread.user}</LabelLink>,
  };
  const canFind = user === undefined && level === "bodies";
  const theirRuns = user !== undefined && (
    <ButtonLink
      size="sm"
      prefetch={false}
      href={withQuery("/", { project, user, since: period?.since, until: period?.until })}
    >
      <List /> {(period?.since ?? period?.until) ? "Their runs in this period" : "All their runs"}
    </ButtonLink>
  );
  return (
    <ListPage
      title={user ?? "Threads"}
      parent={
        user === undefined
          ? undefined
          : { label: "End users", href: withQuery(`${projectPath(project)}/users`, periodQuery(period)) }
      }
      level={level}
      tools={canFind && <FindBox name="thread" label="Find a thread by its id" />}
      actions={
        <>
          {theirRuns}
          <GroupActions period={period} noun="thread" canFind={canFind} />
        </>
      }
      read={read}
    >
      {user !== undefined && period && <UserTotals project={project} user={user} period={period} />}
      {level !== "bodies" && threads && threads.length > 0 && (
        <HiddenNote>Your level hides what a thread is about and its own id, so each goes by a hash.</HiddenNote>
      )}
      {threads?.length === 0 && (
        <EmptyList
          icon={MessagesSquare}
          title={asked.thread ? "No thread has that id" : `No threads${period?.since ? " in this period" : ""}`}
        >
          Runs that are sent with the same thread or session id are read here as one conversation.
        </EmptyList>
      )}
      {threads && threads.length > 0 && (
        <GroupTable
          label="Threads"
          heading="Thread"
          groups={threads}
          costMayBeHigh={read.value?.cost_may_be_high}
          link={({ id, thread_id, title }) => ({
            href: threadPath(project, id),
            name: title || threadName(id, thread_id),
            aside: title ? threadName(id, thread_id) : undefined,
          })}
          more={[
            ...(user === undefined && threads.some((thread) => thread.user) ? [users] : []),
            ...(threads.some((thread) => thread.agent) ? [agents] : []),
          ]}
        />
      )}
      {read.value && <Pager next={read.value.next_cursor} />}
    </ListPage>
  );
}
