import Link from "next/link";
import type { ReactElement } from "react";
import type { RunView } from "@/lib/reader/run-view";
import { statusDoubtOf } from "./doubt-note";
import { FlagBadges } from "./flag-badges";
import { CutAtEnd } from "./one-line";
import { runPath } from "./paths";
import { Failure, RunName } from "./run-name";
import { StatusMark } from "./status-mark";
import { Time } from "./time";
import { ToolPath } from "./tool-path";
import { COVERING_LINK } from "./use-row-keys";

interface RunLinesProps {
  runs: readonly RunView[];
  empty: string;
  /** Where and how each one failed, unless the page has said so already. */
  saysFailure?: boolean;
}

/** A few runs of one project, a line each. */
export function RunLines({ runs, empty, saysFailure }: RunLinesProps): ReactElement {
  if (runs.length === 0) return <p className="text-muted">{empty}</p>;
  return (
    <ul aria-label="Runs" className="divide-y overflow-hidden rounded-lg border">
      {runs.map((run) => (
        <li key={run.id} className="relative flex items-start gap-2 px-3 py-2 hover:bg-sunken">
          <span className="flex h-5 items-center">
            <StatusMark status={run.status} doubt={statusDoubtOf(run)} iconOnly />
          </span>
          <div className="min-w-0 flex-1">
            <div className="flex items-center gap-2">
              <Link href={runPath(run)} prefetch={false} data-run className={COVERING_LINK}>
                <RunName run={run} />
              </Link>
              <FlagBadges run={run} />
              <span className="min-w-0 flex-1 basis-0 truncate text-xs text-faint">
                <CutAtEnd>{run.user ?? (!run.title && run.agent && <ToolPath run={run} />)}</CutAtEnd>
              </span>
            </div>
            {saysFailure && <Failure run={run} />}
          </div>
          <span className="text-xs/5 text-muted">
            <Time at={run.started_at} format="short" />
          </span>
        </li>
      ))}
    </ul>
  );
}
