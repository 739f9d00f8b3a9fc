"use client";

import { ArrowUp, ChevronRight } from "lucide-react";
import { useState, type ReactElement } from "react";
import { Badge } from "@/app/_ui/badge";
import { Button, ButtonLink } from "@/app/_ui/button";
import { plural } from "@/app/_ui/format";
import { KeysDialog } from "@/app/_ui/keys-dialog";
import { LevelBadge } from "@/app/_ui/level-badge";
import { withQuery } from "@/app/_ui/paths";
import type { ShellProject } from "@/app/_ui/shell/site-nav";
import type { RunPage, RunView } from "@/lib/runs/run-view";
import { FirstRun } from "./first-run";
import { ImportDialog } from "./import-archive";
import { RunTable } from "./run-table";
import { useLivePage } from "./use-live-page";

interface RunListProps {
  first: RunPage;
  query: { project?: string; cursor?: string };
  /** The projects that the list covers. */
  projects: readonly ShellProject[];
}

function keyOf({ project, id }: RunView): string {
  return `${project}/${id}`;
}

export function RunList({ first, query, projects }: RunListProps): ReactElement {
  const { page, connected } = useLivePage(withQuery("/api/runs", query), first);
  // While the pointer is on the rows they change in place, and new ones wait.
  const [held, setHeld] = useState<RunPage | null>(null);
  const latest = new Map(page.runs.map((run) => [keyOf(run), run]));
  const runs = held?.runs.map((run) => latest.get(keyOf(run)) ?? run) ?? page.runs;
  const shown = new Set(runs.map(keyOf));
  const waiting = page.runs.filter((run) => !shown.has(keyOf(run))).length;

  const [only] = projects.length === 1 ? projects : [];
  const writable = projects.filter(({ level }) => level === "bodies").map(({ name }) => name);
  const isEmpty = runs.length === 0 && query.cursor === undefined;
  return (
    <div className="flex h-full flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
        <h1 className="text-lg font-semibold tracking-tight">Runs</h1>
        {only && <LevelBadge level={only.level} />}
        <span role="status" className="flex">
          {!connected && <Badge tone="warn">Reconnecting</Badge>}
        </span>
        {waiting > 0 && (
          <Button size="sm" variant="primary" icon={ArrowUp} onClick={() => setHeld(null)}>
            {plural(waiting, "new run")}
          </Button>
        )}
        <span className="flex-1" />
        {!isEmpty && writable.length > 0 && <ImportDialog projects={writable} />}
        <KeysDialog
          keys={[
            ["Next or previous run", "J", "K"],
            ["Open the run", "Enter"],
          ]}
        />
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        {isEmpty ? (
          <FirstRun projects={projects} writable={writable} />
        ) : (
          <RunTable runs={runs} projects={projects} onPointer={(isOver) => setHeld(isOver ? (held ?? page) : null)} />
        )}
        {(page.next_cursor !== null || query.cursor !== undefined) && (
          <nav aria-label="Pages" className="flex justify-center gap-2 p-4">
            {query.cursor !== undefined && (
              <ButtonLink href={withQuery("/", { ...query, cursor: null })}>Newest runs</ButtonLink>
            )}
            {page.next_cursor !== null && (
              <ButtonLink prefetch={false} href={withQuery("/", { ...query, cursor: page.next_cursor })}>
                Older runs <ChevronRight />
              </ButtonLink>
            )}
          </nav>
        )}
      </div>
    </div>
  );
}
