import { Hourglass, ListX, SearchX } from "lucide-react";
import { useMemo, type ReactElement, type ReactNode } from "react";
import { EmptyState } from "@/app/_ui/empty-state";
import { plural } from "@/app/_ui/format";
import { Skeleton } from "@/app/_ui/page-header";
import { isPlumbing, type Row } from "@/lib/outline/tree/rows";
import { MoreButton } from "../content/long-text";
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
          : `At the ${run.level} level, only the names of steps can be found.`}
      </EmptyState>
    );
  }
  if (whole.nodes.length > 0) return <EmptyState icon={ListX} title="Only plumbing so far" />;
  return run.status === "running" ? (
    <EmptyState icon={Hourglass} title="Waiting for the first step">
      Steps appear here as they arrive.
    </EmptyState>
  ) : (
    <EmptyState icon={ListX} title="No steps were recorded" />
  );
}

function StatusLine({
  action,
  onClick,
  children,
}: {
  action: string;
  onClick: () => void;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="flex h-8 shrink-0 items-center gap-2 border-t px-4 text-xs text-faint">
      {children}
      <MoreButton onClick={onClick}>{action}</MoreButton>
    </div>
  );
}

export function FilterStatus({ rows, searching }: { rows: readonly Row[]; searching: boolean }): ReactElement {
  const { setAddress } = useScene();
  const count = useMemo(() => rows.filter(({ context }) => !context).length, [rows]);
  return (
    <StatusLine action="Clear" onClick={() => setAddress({ find: null, show: null })}>
      <span role="status">
        {plural(count, "match", "matches")}
        {searching && " so far, still looking in bodies"}
      </span>
    </StatusLine>
  );
}

/** Says why there are fewer rows than steps. */
export function PlumbingStatus(): ReactElement | null {
  const { whole, address, setAddress } = useScene();
  const count = useMemo(() => whole.nodes.filter(isPlumbing).length, [whole]);
  if (count === 0 || address.plumbing) return null;
  return (
    <StatusLine action="Show" onClick={() => setAddress({ plumbing: "1" })}>
      {plural(count, "row")} of plumbing folded away
    </StatusLine>
  );
}
