import clsx from "clsx";
import type { ComponentProps, ReactElement } from "react";
import type { RunView } from "@/lib/reader/run-view";
import { CutAtEnd, OneLine } from "./one-line";
import { ToolPath } from "./tool-path";

interface RunNameProps extends Pick<ComponentProps<typeof CutAtEnd>, "from"> {
  run: RunView;
  showsPath?: boolean;
}

/** A run in a row, where the level shows neither its title nor its agent. What it did says more than its id. */
export function RunName({ run, showsPath = true, from }: RunNameProps): ReactElement {
  if (run.title || run.agent) return <CutAtEnd from={from}>{run.title || run.agent}</CutAtEnd>;
  const path = run.tool_path.length > 0 ? <ToolPath run={run} /> : "No tool calls";
  return (
    <>
      {showsPath ? path : "Run"}{" "}
      <span className="ml-1 inline-block max-w-[14ch] truncate align-bottom font-mono text-xs/5 font-normal text-faint">
        {run.id}
      </span>
    </>
  );
}

/** Where a run failed and with what class, which every level shows, and at `bodies` in what words. */
export function Failure({ run }: { run: RunView }): ReactElement | null {
  const { status, error, error_class, failed_step } = run;
  if (!error && !error_class && !failed_step) return null;
  return (
    <OneLine className={clsx("text-xs", status === "cancelled" ? "text-muted" : "text-bad")}>
      {failed_step && <span className="text-muted">In {failed_step}: </span>}
      <span>{error || error_class || "failed"}</span>
    </OneLine>
  );
}
