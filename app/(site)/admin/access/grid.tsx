"use client";

import { UserRound, Users, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { Table, Th } from "@/app/_ui/table";
import type { Directory, Project, Team } from "@/lib/access/directory";
import { grantsHeld, standingIn } from "@/lib/access/explain";
import { standingOf } from "@/lib/access/standing";
import { useShortlist } from "../use-shortlist";
import { Cell } from "./cell";

interface RowProps {
  icon: LucideIcon;
  name: string;
  projects: readonly Project[];
  cell: (project: Project) => ReactNode;
}

function Row({ icon: Icon, name, projects, cell }: RowProps): ReactElement {
  return (
    <tr>
      <th scope="row" title={name} className="sticky left-0 z-10 bg-surface px-3 font-normal">
        <span className="flex w-32 items-center gap-2 sm:w-60">
          <Icon className="size-3.5 shrink-0 text-faint max-sm:hidden" />
          <span className="truncate">{name}</span>
        </span>
      </th>
      {projects.map((project) => (
        <td key={project.name} className="max-w-0 min-w-52 border-l p-0">
          {cell(project)}
        </td>
      ))}
    </tr>
  );
}

function Heading({ span, children }: { span: number; children: string }): ReactElement {
  return (
    <tr>
      <Th scope="rowgroup" colSpan={span + 1}>
        <span className="sticky left-3">{children}</span>
      </Th>
    </tr>
  );
}

export function Grid({ users, teams, projects }: Directory): ReactElement {
  const { people, matches, search, more } = useShortlist(users);
  const shownTeams = teams.filter(({ name }) => matches(name));
  const now = new Date();

  function teamCell(team: Team, { name, ceiling }: Project): ReactElement {
    const grants = team.grants.filter(({ project }) => project === name).map((grant) => ({ ...grant, team: null }));
    return (
      <Cell
        holder={{ team: team.name }}
        project={name}
        grants={grants}
        standing={standingOf(grants, ceiling, false, now)}
      />
    );
  }

  return (
    <PageBody wide>
      <PageHeader
        title="Access"
        description="Each person has their highest grant, lowered to the project's ceiling. Select a cell to see why, or to change it."
        actions={search}
      />
      <Table label="Levels by project">
        <thead>
          <tr>
            <Th className="sticky left-0 z-10 w-0">Project</Th>
            {projects.map(({ name, ceiling }) => (
              <Th key={name} className="h-10 border-l" style={{ width: `${100 / projects.length}%` }}>
                <span className="text-sm text-ink">{name}</span>
                {ceiling !== "bodies" && (
                  <span className="ml-2 font-normal">{ceiling === null ? "closed" : `ceiling: ${ceiling}`}</span>
                )}
              </Th>
            ))}
          </tr>
        </thead>
        {shownTeams.length > 0 && (
          <tbody>
            <Heading span={projects.length}>Teams</Heading>
            {shownTeams.map((team) => (
              <Row
                key={team.name}
                icon={Users}
                name={team.name}
                projects={projects}
                cell={(project) => teamCell(team, project)}
              />
            ))}
          </tbody>
        )}
        <tbody>
          <Heading span={projects.length}>{people.length > 0 ? "People" : "Nobody matches"}</Heading>
          {people.map((person) => (
            <Row
              key={person.email}
              icon={UserRound}
              name={person.email}
              projects={projects}
              cell={(project) => (
                <Cell
                  holder={{ user: person.email }}
                  project={project.name}
                  grants={grantsHeld(person, teams, project.name)}
                  standing={standingIn(person, teams, project, now)}
                />
              )}
            />
          ))}
        </tbody>
      </Table>
      {more}
    </PageBody>
  );
}
