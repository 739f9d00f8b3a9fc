import { Hourglass, ListX, SearchX } from "lucide-react";
import { useMemo, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { plural } from "@/app/_ui/format";
import { Skeleton } from "@/app/_ui/page-header";
import type { Row } from "@/lib/outline/tree/rows";
import { useScene } from "../scene";

export function NoRows({ filtered, searching }: { filtered: boolean; searching: boolean }): ReactElement {
  const { outline, run, whole } = useScene();
  if (searching || (outline.events === 0 && run.steps > 0)) {
    return (
      <div className="flex flex-col gap-3.5 p-4 pt-9">
        {["w-2/5", "ml-4 w-1/3", "ml-4 w-1/4", "ml-8 w-1/3", "ml-4 w-1/5"].map((shape) => (
          <Skeleton key={shape} className={`h-3.5 ${shape}`} />
        ))}
      </div>
    );
  }
  if (filtered) {
    return (
      <EmptyState icon={SearchX} title="No step matches">
        {run.level === "bodies"
          ? "Try fewer words, or show all steps."
          : `At ${run.level}, only the names of steps can be found.`}
      </EmptyState>
    );
  }
  if (whole.nodes.length > 0) {
    return (
      <EmptyState icon={ListX} title="Only plumbing so far">
        Press P, or choose Show plumbing, to see it.
      </EmptyState>
    );
  }
  return run.status === "running" ? (
    <EmptyState icon={Hourglass} title="Waiting for the first step">
      Steps appear here as they arrive.
    </EmptyState>
  ) : (
    <EmptyState icon={ListX} title="No steps were recorded" />
  );
}

export function FilterStatus({ rows, searching }: { rows: readonly Row[]; searching: boolean }): ReactElement {
  const { setAddress } = useScene();
  const count = useMemo(() => rows.filter(({ context }) => !context).length, [rows]);
  return (
    <div className="flex h-9 shrink-0 items-center justify-between border-t pr-2 pl-4 text-xs text-muted">
      <span role="status">
        {plural(count, "match", "matches")}
        {searching && " so far, still looking in bodies"}
      </span>
      <Button variant="ghost" size="sm" onClick={() => setAddress({ find: null, show: null })}>
        Clear
      </Button>
    </div>
  );
}
