import clsx from "clsx";
import type { ReactElement } from "react";
import { Badge, type Tone } from "@/app/_ui/badge";
import type { RunView } from "@/lib/reader/run-view";
import type { FeedState } from "@/sdk/src/feed";

interface FeedMarkerProps {
  state: FeedState;
  run: RunView;
  /** The last item was a `done`. */
  done: boolean;
}

function markOf({ state, run, done }: FeedMarkerProps): [string, Tone] {
  if (done || state === "ended") return ["Ended", "neutral"];
  if (state === "reconnecting") return ["Reconnecting", "warn"];
  if (state === "connecting" || run.evidence !== "open") return ["Loading", "neutral"];
  if (run.status === "stalled") return ["Stalled", "warn"];
  return run.status === "running" || run.status === "waiting" ? ["Live", "accent"] : ["Ended", "neutral"];
}

export function FeedMarker(props: FeedMarkerProps): ReactElement {
  const [label, tone] = markOf(props);
  return (
    <Badge role="status" aria-label="Feed" tone={tone} className={label === "Ended" ? "max-md:sr-only" : undefined}>
      <span className={clsx("size-1.5 rounded-full bg-current", label === "Live" && "animate-pulse")} />
      {label}
    </Badge>
  );
}
