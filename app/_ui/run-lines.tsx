import Link from "next/link";
import type { ReactElement } from "react";
import type { RunView } from "@/lib/reader/run-view";
import { runPath } from "./paths";
import { titleOf } from "./run-words";
import { StatusMark } from "./status-mark";
import { Time } from "./time";

/** A few runs of one project, a line each. */
export function RunLines({ runs, empty }: { runs: readonly RunView[]; empty: string }): ReactElement {
  if (runs.length === 0) return <p className="text-muted">{empty}</p>;
  return (
    <ul aria-label="Runs" className="divide-y overflow-hidden rounded-lg border">
      {runs.map((run) => (
        <li key={run.id}>
          <Link
            href={runPath(run)}
            prefetch={false}
            className="flex h-9 items-center gap-2 px-3 -outline-offset-2 hover:bg-sunken"
          >
            <StatusMark status={run.status} iconOnly />
            <span className="truncate font-medium">{titleOf(run)}</span>
            <span className="min-w-0 flex-1 basis-0 truncate text-xs text-faint">{run.user ?? run.id}</span>
            <span className="text-xs text-muted">
              <Time at={run.started_at} format="short" />
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
