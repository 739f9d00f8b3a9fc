"use client";

import { Plus, Trash2, Users, X } from "lucide-react";
import { Fragment, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { Badge } from "@/app/_ui/badge";
import { Button, IconButton } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { Field, Select } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { Notice } from "@/app/_ui/notice";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { Time } from "@/app/_ui/time";
import { useAction } from "@/app/_ui/use-action";
import type { Directory, Person, Team } from "@/lib/access/directory";
import { hasExpired } from "@/lib/access/standing";
import { NameDialog } from "../name-dialog";

function TeamCard({ team: { name, grants }, users }: { team: Team; users: readonly Person[] }): ReactElement {
  const change = useChange();
  const memberPath = (email: string): string => adminApi("teams", name, "members", email);
  const leave = useAction((email: string) => change("DELETE", memberPath(email)));
  const members = users.flatMap(({ email, state, teams }) =>
    teams.filter((team) => team.name === name).map(({ synced }) => ({ email, state, synced })),
  );
  const others = users.filter(({ teams }) => teams.every((team) => team.name !== name));
  const levels = grants.filter((grant) => !hasExpired(grant, new Date()));
  return (
    <section aria-label={name} className="min-w-0 overflow-hidden rounded-lg border">
      <div className="flex items-center gap-1 bg-sunken py-2.5 pr-2 pl-4">
        <div className="min-w-0 flex-1">
          <h2 className="truncate text-base font-semibold">{name}</h2>
          <p className="text-xs text-faint wrap-anywhere">
            {plural(members.length, "member")}
            {levels.length === 0 && " · no grants"}
            {levels.map(({ level, project, expires_at }) => (
              <Fragment key={project}>
                {` · ${level} in ${project}`}
                {expires_at && (
                  <>
                    {" until "}
                    <Time at={expires_at} format="date" />
                  </>
                )}
              </Fragment>
            ))}
          </p>
        </div>
        <FormDialog
          title={`Add to ${name}`}
          description="For many people at once, paste a list into Invite, under People."
          trigger={
            <Button size="sm" icon={Plus} disabled={others.length === 0}>
              Add
            </Button>
          }
          submit="Add to team"
          onSubmit={({ email = "" }) => change("PUT", memberPath(email))}
        >
          <Field label="Person">
            <Select name="email" required>
              <option value="">Choose…</option>
              {others.map(({ email }) => (
                <option key={email}>{email}</option>
              ))}
            </Select>
          </Field>
        </FormDialog>
        <FormDialog
          title={`Remove ${name}?`}
          description="Its members lose what its grants gave them. They keep their accounts."
          trigger={<Button variant="ghost" size="square" icon={Trash2} aria-label={`Remove the team ${name}`} />}
          submit="Remove team"
          danger
          onSubmit={() => change("DELETE", adminApi("teams", name))}
        />
      </div>
      {leave.error && (
        <Notice tone="bad" className="m-2">
          {leave.error}
        </Notice>
      )}
      <ul className="max-h-72 overflow-y-auto">
        {members.map(({ email, state, synced }) => (
          <li key={email} className="flex h-9 items-center gap-2 border-t pr-2 pl-4">
            <span className="mr-auto truncate">{email}</span>
            {state === "disabled" && <Badge tone="bad">Disabled</Badge>}
            {synced && <Badge title="The identity provider sets this at each sign-in.">By group</Badge>}
            <IconButton
              icon={X}
              label={`Take ${email} out of ${name}`}
              disabled={leave.busy}
              onClick={() => leave.run(email)}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Teams({ users, teams }: Directory): ReactElement {
  return (
    <PageBody wide>
      <PageHeader
        title="Teams"
        description="A level granted to a team goes to everyone in it."
        actions={<NameDialog noun="team" hint="With single sign-on, a group of the same name can fill it." />}
      />
      {teams.length === 0 && (
        <EmptyState icon={Users} title="No teams yet">
          Make one for each kind of reader, such as finance, support and engineering.
        </EmptyState>
      )}
      <div className="grid items-start gap-4 md:grid-cols-2 xl:grid-cols-3">
        {teams.map((team) => (
          <TeamCard key={team.name} team={team} users={users} />
        ))}
      </div>
    </PageBody>
  );
}
