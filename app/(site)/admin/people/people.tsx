"use client";

import clsx from "clsx";
import type { ReactElement } from "react";
import { TimeOrNever } from "@/app/_access/end-field";
import { ActionCell, ListTable } from "@/app/_access/list-table";
import { Badge } from "@/app/_ui/badge";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { Td } from "@/app/_ui/table";
import type { Directory } from "@/lib/access/directory";
import { useShortlist } from "../use-shortlist";
import { Invite } from "./invite";
import { PersonMenu } from "./person-menu";

export function People({ users, teams, passwords }: Directory & { passwords: boolean }): ReactElement {
  const { people, search, more } = useShortlist(users);
  return (
    <PageBody wide>
      <PageHeader
        title="People"
        description="Who can sign in. What they see is set under Access."
        actions={
          <>
            {search}
            <Invite teams={teams} />
          </>
        }
      />
      <ListTable label="People" columns={["Person", "Teams", "Last sign-in", ""]} empty="Nobody matches.">
        {people.map((person) => (
          <tr key={person.email}>
            <Td className="py-2">
              <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
                <span className={clsx("wrap-anywhere", person.state === "disabled" ? "text-faint" : "font-medium")}>
                  {person.email}
                </span>
                {person.admin && <Badge tone="accent">Admin</Badge>}
                {person.state === "invited" &&
                  (person.invitation_ended ? <Badge tone="warn">Invitation ended</Badge> : <Badge>Invited</Badge>)}
                {person.state === "disabled" && <Badge tone="bad">Disabled</Badge>}
              </span>
            </Td>
            <Td className="py-2 text-muted">
              {person.teams.map(({ name }) => name).join(", ") || <span className="text-faint">None</span>}
            </Td>
            <Td className="text-muted">
              <TimeOrNever at={person.signed_in_at} />
            </Td>
            <ActionCell>
              <PersonMenu person={person} passwords={passwords} />
            </ActionCell>
          </tr>
        ))}
      </ListTable>
      {more}
    </PageBody>
  );
}
