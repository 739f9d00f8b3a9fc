import { useRouter } from "next/navigation";
import { useRef, type ReactElement } from "react";
import { Graph, GRAPH_LEGEND, type GraphNode } from "@/app/_graph/graph";
import { formatCompact, formatDuration, formatShare, plural } from "@/app/_ui/format";
import { LoadFailed } from "@/app/_ui/load-failed";
import { Skeleton } from "@/app/_ui/page-header";
import { withQuery } from "@/app/_ui/paths";
import { costWords } from "@/app/_ui/run-words";
import { ScanProgress } from "@/app/_ui/scan";
import { useRead } from "@/app/_ui/use-read";
import type { Graph as GraphView } from "@/lib/features/overview/view";
import { listLink, REFRESH_MS, type Selection } from "./selection";
import { TableNote } from "./table-note";

export function SummedGraph({ selection }: { selection: Selection }): ReactElement {
  const router = useRouter();
  const box = useRef<HTMLDivElement>(null);
  const { value, progress, error, retry } = useRead<GraphView>(
    withQuery("/api/overview/graph", selection.filter),
    REFRESH_MS,
  );
  if (error !== null) return <LoadFailed error={error} retry={retry} />;
  if (progress !== null) return <ScanProgress progress={progress} />;
  if (value === undefined) return <Skeleton className="appear-late h-40 rounded-lg" />;
  if (value.edges.length === 0)
    return (
      <p className="py-6 text-center text-muted">
        No run in this period called a tool, another agent or a node of a graph.
      </p>
    );

  const nodes = value.nodes.map(
    ({
      id,
      kind,
      name,
      runs,
      calls,
      failed_calls,
      call_p50_ms,
      cost_usd,
      cost_is_partial,
      cost_may_be_high,
    }): GraphNode => ({
      id,
      figures: [
        `${formatCompact(calls)}×`,
        typeof call_p50_ms === "number" && formatDuration(call_p50_ms),
        typeof cost_usd === "number" && costWords(cost_usd, cost_is_partial, cost_may_be_high),
      ]
        .filter(Boolean)
        .join(" · "),
      failures: failed_calls > 0 ? `${formatShare(failed_calls / calls)} failed` : undefined,
      hint: `In ${plural(runs, "run")}`,
      onChoose:
        kind === "run" && name === null
          ? undefined
          : () => router.push(listLink(selection, kind === "run" ? { agent: name ?? "" } : { graph_node: id })),
    }),
  );
  return (
    <>
      <div
        ref={box}
        tabIndex={0}
        role="region"
        aria-label="The agent’s graph"
        className="flex overflow-x-auto rounded-lg border py-4"
      >
        <Graph nodes={nodes} edges={value.edges} box={box} />
      </div>
      <TableNote selection={selection} by="node">
        A node has its visits, their median time and their whole cost, and leads to the runs that visited it, each once.{" "}
        {GRAPH_LEGEND}
        {value.more_nodes + value.more_edges > 0 &&
          ` ${plural(value.more_nodes, "rarer node")} and ${plural(value.more_edges, "arrow")} are left out.`}
      </TableNote>
    </>
  );
}
