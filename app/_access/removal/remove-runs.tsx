"use client";

import { useState, type FormEvent, type ReactElement } from "react";
import { valuesOf } from "@/app/_access/form-dialog";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Field, Input, Select } from "@/app/_ui/field";
import { Notice } from "@/app/_ui/notice";
import { useAction } from "@/app/_ui/use-action";
import type { DeletionCount } from "@/lib/features/retention/matches";
import type { RemovalSelection } from "@/lib/features/retention/selection";
import { ConfirmRemoval } from "./confirm-removal";
import { useDeletedProject } from "./deleted-project";

type By = RemovalSelection["by"];

const CHOICES: Record<By, { label: string; field?: string; spansProjects?: true }> = {
  user: { label: "Runs of an end user", field: "End user", spansProjects: true },
  tag: { label: "Runs with a tag", field: "Tag", spansProjects: true },
  thread: { label: "Runs of a thread", field: "Thread id" },
  run: { label: "One run", field: "Run id" },
  age: { label: "Old runs", field: "Older than, in days" },
  project: { label: "A whole project" },
};

function selectionOf(by: By, project: string, value: string): RemovalSelection {
  if (by === "project") return { by, project };
  if (by === "age") return { by, project, days: Number(value) };
  return by === "run" || by === "thread" ? { by, project, value } : { by, project: project || undefined, value };
}

interface RemoveRunsProps {
  /** Those to choose from, or the only one. */
  projects: readonly string[] | string;
  /** The id of a run to start with. */
  run?: string;
}

/** Counts runs, and then offers to erase their bodies or delete them. */
export function RemoveRuns({ projects, run }: RemoveRunsProps): ReactElement {
  const [by, setBy] = useState<By>(run === undefined ? "user" : "run");
  const [counted, setCounted] = useState<{ chosen: RemovalSelection; count: DeletionCount }>();
  const [deletedProject, setDeletedProject] = useDeletedProject();
  function forget(): void {
    setCounted(undefined);
    setDeletedProject(null);
  }
  const { field, spansProjects } = CHOICES[by];
  const count = useAction(async (event: FormEvent<HTMLFormElement>) => {
    const { project = "", value = "" } = valuesOf(event);
    const chosen = selectionOf(by, project, value.trim());
    forget();
    setCounted({ chosen, count: await api("POST", "/api/storage/count", chosen) });
  });
  return (
    <div className="flex flex-col gap-4">
      <form
        method="post"
        onSubmit={count.run}
        onChange={forget}
        className="flex flex-col gap-3 sm:flex-row sm:items-end"
      >
        <Field label="What" className="sm:w-48">
          <Select value={by} onChange={({ target }) => setBy(target.value as By)}>
            {Object.entries(CHOICES).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        {typeof projects === "string" ? (
          <input type="hidden" name="project" value={projects} />
        ) : (
          <Field label="Project" className="sm:w-48">
            <Select name="project">
              {spansProjects && <option value="">Every project</option>}
              {projects.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
        )}
        {field && (
          <Field key={by} label={field} className="flex-1">
            <Input
              name="value"
              defaultValue={by === "run" ? run : undefined}
              required
              autoComplete="off"
              {...(by === "age" && { type: "number", min: 1 })}
            />
          </Field>
        )}
        <Button type="submit" busy={count.busy}>
          Count
        </Button>
      </form>
      {count.error && <Notice tone="bad">{count.error}</Notice>}
      <div role="status" className="empty:hidden">
        {counted ? <ConfirmRemoval {...counted} /> : deletedProject}
      </div>
    </div>
  );
}
