"use client";

import { useMemo, useState, type ReactElement, type ReactNode } from "react";
import type { Level } from "@/lib/levels/level";
import type { RunDetail } from "@/lib/reader/run-view";
import { BrokenRun } from "./broken-run";
import { RunActions } from "./header/run-actions";
import type { Reader } from "./notes/use-annotations";
import { OpenRun } from "./open-run";
import { ReviewBar } from "./review-bar";

export interface RunExplorerProps {
  /** Already cut to the level in force. */
  run: RunDetail;
  /** The first items of its feed, as NDJSON. */
  opening?: string;
  /** The viewer's own level. With it, the page offers the levels below through `?level=`. */
  ownLevel?: Level;
  /** With it, the page has notes and scores. */
  reader?: Reader;
  /** A share link's token. With it, nothing links to the rest of the site. */
  share?: string;
  /** The step to open on, unless the address names one. */
  startStep?: string | null;
  /** Buttons for the header. */
  actions?: ReactNode;
  /** More items for the header's menu. */
  menu?: ReactNode;
  /** With `share`: a one-line header and one pane, for a frame in another site's page. */
  compact?: boolean;
}

function Explorer({
  run,
  opening = "",
  ownLevel,
  reader,
  share,
  startStep,
  actions,
  menu,
  compact,
}: RunExplorerProps): ReactElement {
  const [unverified, setUnverified] = useState(false);
  const { project, id, level } = run;
  const source = useMemo(() => ({ project, id, level, share, unverified }), [project, id, level, share, unverified]);
  const buttons = (current: RunDetail): ReactElement => (
    <RunActions menu={menu} source={source} ownLevel={ownLevel} isOpen={current.evidence === "open"}>
      {actions}
    </RunActions>
  );

  if (run.evidence === "broken" && !unverified)
    return <BrokenRun run={run} source={source} actions={buttons(run)} onOpen={() => setUnverified(true)} />;
  return (
    <OpenRun
      source={source}
      initial={run}
      opening={opening}
      startStep={startStep ?? null}
      actions={buttons}
      reader={reader}
      compact={compact}
    />
  );
}

/** The whole run page. It fills its parent, which must have a height. */
export function RunExplorer(props: RunExplorerProps): ReactElement {
  // Keyed, so that nothing read at one level is still held at another, or after an erasure.
  const { project, id, level, bodies_erased_at } = props.run;
  return (
    <div className="flex h-full flex-col">
      {props.reader && <ReviewBar run={props.run} />}
      <div className="min-h-0 flex-1">
        <Explorer key={`${project}/${id}/${level}/${bodies_erased_at}`} {...props} />
      </div>
    </div>
  );
}
