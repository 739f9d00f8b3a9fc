"use client";

import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { FormDialog, type Values } from "@/app/_access/form-dialog";
import { ActionCell, ListTable } from "@/app/_access/list-table";
import { adminApi, useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { Field, Select } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { LEVEL_WORDS, LevelBadge } from "@/app/_ui/level-badge";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { Td } from "@/app/_ui/table";
import type { Directory, Project } from "@/lib/access/directory";
import { standingIn } from "@/lib/access/explain";
import { LEVELS, lowerOf, type Level } from "@/lib/levels/level";
import { NameDialog } from "../name-dialog";
import { PolicyField } from "./policy-field";

function LimitSelect({ name, value, none }: { name: string; value: Level | null; none: string }): ReactElement {
  return (
    <Select key={value} name={name} defaultValue={value ?? ""}>
      <option value="">{none}</option>
      {LEVELS.map((level) => (
        <option key={level} value={level}>
          {LEVEL_WORDS[level].label}: {LEVEL_WORDS[level].shows.toLowerCase()}
        </option>
      ))}
    </Select>
  );
}

function Limit({ level, none }: { level: Level | null; none: string }): ReactElement {
  return level === null ? <>{none}</> : <LevelBadge level={level} />;
}

function Settings({ name, ceiling, link_ceiling }: Project): ReactElement {
  const change = useChange();
  const router = useRouter();
  const path = adminApi("projects", name);
  // Only what was changed here, or a page that was left open would undo a limit that someone has lowered since.
  async function save(values: Values): Promise<undefined> {
    const changed = Object.entries({ ceiling, link_ceiling }).flatMap(([key, shown]) => {
      const chosen = values[key] || null;
      return chosen === shown ? [] : [[key, chosen]];
    });
    if (changed.length > 0) await change("PATCH", path, Object.fromEntries(changed));
    else router.refresh();
  }
  return (
    <span className="flex justify-end gap-1">
      <FormDialog
        title={`Ceiling of ${name} from a policy`}
        description="It becomes what the policy's live viewer receives. With no live viewer, nobody reads the project's runs."
        trigger={
          <Button size="sm" variant="ghost" icon={FileUp} aria-label={`Use a policy for ${name}`}>
            <span className="max-sm:sr-only">Use a policy</span>
          </Button>
        }
        submit="Set the ceiling"
        onSubmit={({ policy }) => change("PATCH", path, { policy })}
      >
        <PolicyField />
      </FormDialog>
      <FormDialog
        title={`Settings of ${name}`}
        description="A change reaches open pages and existing links at once."
        trigger={
          <Button size="sm" aria-label={`Settings of ${name}`}>
            Settings
          </Button>
        }
        submit="Save"
        onSubmit={save}
      >
        <Field label="Ceiling" hint="The most that anyone sees here, whatever their grant.">
          <LimitSelect name="ceiling" value={ceiling} none="Closed: nobody reads its runs" />
        </Field>
        <Field label="Highest level for links">
          <LimitSelect name="link_ceiling" value={link_ceiling} none="No links" />
        </Field>
      </FormDialog>
    </span>
  );
}

export function Projects({ users, teams, projects }: Directory): ReactElement {
  const now = new Date();
  return (
    <PageBody wide>
      <PageHeader
        title="Projects"
        description="A project holds runs, and levels are granted by project."
        actions={
          <NameDialog noun="project" hint="Letters, digits, dots, hyphens and underscores. You get bodies in it." />
        }
      />
      <ListTable
        label="Projects"
        columns={["Project", "Ceiling", "Links up to", "Readers", ""]}
        empty="No projects yet."
      >
        {projects.map((project) => (
          <tr key={project.name} className="whitespace-nowrap">
            <Td className="font-medium">{project.name}</Td>
            <Td className="text-muted">
              <Limit level={project.ceiling} none="Closed" />
            </Td>
            <Td className="text-muted">
              <Limit level={lowerOf(project.link_ceiling, project.ceiling)} none="No links" />
            </Td>
            <Td className="text-muted">
              {plural(users.filter((user) => standingIn(user, teams, project, now).level).length, "person", "people")}
            </Td>
            <ActionCell>
              <Settings {...project} />
            </ActionCell>
          </tr>
        ))}
      </ListTable>
    </PageBody>
  );
}
