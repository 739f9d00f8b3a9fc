"use client";

import { Users } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { EmptyList, ListPage, Pager } from "@/app/_ui/list-page";
import { projectApiPath, userPath, withQuery } from "@/app/_ui/paths";
import { periodQuery, usePeriod } from "@/app/_ui/period";
import { useRead } from "@/app/_ui/use-read";
import type { UserPage } from "@/lib/features/threads/view";
import type { Level } from "@/lib/levels/level";
import { FindBox, GroupActions, GroupTable, REFRESH_MS, useGroupQuery } from "../_groups/group-table";

export function UserList({ project, level }: { project: string; level: Level }): ReactElement {
  const period = usePeriod();
  const asked = { ...useGroupQuery(period), user: useSearchParams().get("user") };
  const read = useRead<UserPage>(period && withQuery(`${projectApiPath(project)}/users`, asked), REFRESH_MS);
  const users = read.value?.users;
  return (
    <ListPage
      title="End users"
      level={level}
      tools={<FindBox name="user" label="Find one by their whole name" />}
      actions={<GroupActions period={period} noun="end user" canFind />}
      read={read}
    >
      {users?.length === 0 && (
        <EmptyList
          icon={Users}
          title={asked.user ? "No end user has that name" : `No end users${period?.since ? " in this period" : ""}`}
        >
          A run has an end user when its client names one, as with a tracer’s <code>user</code> or OpenTelemetry’s{" "}
          <code>user.id</code>.
        </EmptyList>
      )}
      {users && users.length > 0 && (
        <GroupTable
          label="End users"
          heading="End user"
          groups={users}
          costMayBeHigh={read.value?.cost_may_be_high}
          link={({ id }) => ({ href: userPath(project, id, periodQuery(period)), name: id })}
        />
      )}
      {read.value && <Pager next={read.value.next_cursor} />}
    </ListPage>
  );
}
