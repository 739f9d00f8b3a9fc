import { Fragment, type ReactElement } from "react";
import type { RunView } from "@/lib/reader/run-view";

/** The tools in the order of their calls, with repeats counted. */
export function ToolPath({ run }: { run: RunView }): ReactElement {
  const stops: { tool: string | null; calls: number }[] = [];
  for (const tool of run.tool_path) {
    const last = stops.at(-1);
    if (tool !== null && last?.tool === tool) last.calls++;
    else stops.push({ tool, calls: 1 });
  }
  return (
    <>
      {stops.map(({ tool, calls }, at) => (
        <Fragment key={at}>
          {at > 0 && <span className="text-faint"> → </span>}
          {tool ?? <i>a tool</i>}
          {calls > 1 && <span className="text-faint"> ×{calls}</span>}
        </Fragment>
      ))}
      {run.tool_path_goes_on && <span className="text-faint"> → …</span>}
    </>
  );
}
