import clsx from "clsx";
import { Bot, Play, TextSearch, Workflow, Wrench, type LucideIcon } from "lucide-react";
import { useEffect, useId, useRef, type CSSProperties, type ReactElement, type RefObject } from "react";
import { formatCompact } from "@/app/_ui/format";
import { LoadFailed } from "@/app/_ui/load-failed";
import { CutAtEnd } from "@/app/_ui/one-line";
import { useLoaded } from "@/app/_ui/use-loaded";
import { groupBy } from "@/lib/json/group-by";
import { nodeOfId, type NodeKind } from "@/lib/outline/graph/node-id";
import { edgeId, type Edge } from "@/lib/outline/graph/visits";
import { nameLines } from "./name-lines";
import { placeWords, UNNAMED_NODES } from "./node-words";

const LOOKS: Record<NodeKind, { icon: LucideIcon; color: string }> = {
  run: { icon: Play, color: "text-accent" },
  agent: { icon: Bot, color: "text-accent" },
  step: { icon: Workflow, color: "text-faint" },
  tool: { icon: Wrench, color: "text-tool" },
  retriever: { icon: TextSearch, color: "text-retriever" },
};

export interface GraphNode {
  id: string;
  /** Its count, latency and cost. */
  figures: string;
  failures?: string;
  /** What only its tooltip has room for. */
  hint?: string;
  look?: "running" | "chosen" | "ahead";
  onChoose?: () => void;
}

interface GraphProps {
  nodes: readonly GraphNode[];
  /** One with a count of 0 is drawn faintly, so that the graph keeps its shape during a replay. */
  edges: readonly Edge[];
  /** The box that it may run across. Without one it runs downwards. */
  box?: RefObject<HTMLElement | null>;
}

function Name({ name, within }: { name: string; within?: string }): ReactElement {
  const lines = within === undefined ? nameLines(name) : [name, `in ${within}`];
  if (lines.length === 1)
    return (
      <span className="truncate">
        <CutAtEnd>{name}</CutAtEnd>
      </span>
    );
  return (
    <>
      <span aria-hidden className="min-w-0 text-xs leading-3.25">
        {lines.map((line, at) => (
          <span
            key={at}
            className={clsx(
              "block overflow-x-clip text-ellipsis whitespace-nowrap",
              within && at > 0 && "font-normal text-faint",
            )}
          >
            <CutAtEnd>{line}</CutAtEnd>
          </span>
        ))}
      </span>
      <span className="sr-only">{lines.join(within === undefined ? "" : " ")}</span>
    </>
  );
}

interface NodeProps {
  node: GraphNode;
  hasNamesake: boolean;
  style: CSSProperties;
}

function Node({ node, hasNamesake, style }: NodeProps): ReactElement {
  const { kind, name, within } = nodeOfId(node.id);
  const outer = within && hasNamesake ? placeWords(within) : undefined;
  const { icon: Icon, color } = LOOKS[kind];
  return (
    <button
      type="button"
      disabled={node.onChoose === undefined}
      aria-current={node.look === "chosen" || undefined}
      title={[name, outer && `in ${outer}`, node.figures, node.failures, node.hint].filter(Boolean).join("\n")}
      onClick={node.onChoose}
      style={style}
      className={clsx(
        "absolute -translate-1/2 rounded-lg border bg-raised px-2.5 text-left shadow-control enabled:hover:border-accent",
        node.failures ? "border-bad/60" : "border-line-strong",
        node.look === "running" && "border-accent! ring-3 ring-accent/25",
        node.look === "chosen" && "border-accent! bg-accent-soft!",
        node.look === "ahead" && "border-dashed text-faint shadow-none",
      )}
    >
      <span className="flex items-center gap-1.5 font-medium">
        <Icon className={clsx("size-3.5 shrink-0", color)} />
        {name === null ? <span className="italic">{UNNAMED_NODES[kind]}</span> : <Name name={name} within={outer} />}
      </span>
      <span className="block truncate text-2xs leading-3.5 text-faint tabular-nums">{node.figures}</span>
      {node.failures && (
        <span className="block truncate text-2xs leading-3.5 font-medium text-bad">{node.failures}</span>
      )}
    </button>
  );
}

export function Graph({ nodes, edges, box }: GraphProps): ReactElement | null {
  const arrow = useId();
  const ids = nodes.map(({ id }) => id);
  const named = edges.map((edge) => ({ ...edge, id: edgeId(edge) }));
  const shape = JSON.stringify([ids.toSorted(), named.map(({ id }) => id).sort()]);
  const { value, error, retry } = useLoaded(shape, async () => {
    const { layOut, NODE_SIZE } = await import("./layout");
    return { ...layOut(ids, named, box?.current?.clientWidth), size: NODE_SIZE };
  });
  // A graph that is wider than its box opens on its start.
  const frame = useRef<HTMLDivElement>(null);
  const startX = value?.nodes.get(ids.find((id) => nodeOfId(id).kind === "run") ?? "")?.x;
  useEffect(() => {
    const scroller = frame.current?.parentElement;
    if (scroller && startX !== undefined) scroller.scrollLeft = startX - scroller.clientWidth / 2;
  }, [startX]);
  if (error !== null) return <LoadFailed error={error} retry={retry} className="m-4" />;
  if (value === undefined) return null;

  const { width, height, size } = value;
  const most = Math.max(1, ...edges.map(({ count }) => count));
  const namesakes = [...groupBy(ids, (id) => nodeOfId(id).name).values()].filter(({ length }) => length > 1).flat();
  const drawn = named.flatMap((edge) => (value.edges.has(edge.id) ? { ...edge, ...value.edges.get(edge.id) } : []));
  return (
    <div ref={frame} role="group" aria-label="Graph" style={{ width, height }} className="relative m-auto shrink-0">
      <svg aria-hidden width={width} height={height} className="absolute overflow-visible text-faint">
        <marker
          id={arrow}
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={8}
          markerHeight={8}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" fill="currentColor" />
        </marker>
        {drawn.map(({ id, path, kind, count }) => (
          <path
            key={id}
            d={path}
            fill="none"
            stroke="currentColor"
            strokeWidth={1 + (1.5 * count) / most}
            strokeDasharray={kind === "calls" ? "4 3" : undefined}
            markerEnd={`url(#${arrow})`}
            opacity={count === 0 ? 0.2 : 0.65}
          />
        ))}
      </svg>
      {drawn.map(
        ({ id, label, count }) =>
          count > 0 && (
            <span
              key={id}
              style={{ left: label?.x, top: label?.y }}
              className="absolute -translate-1/2 rounded bg-surface px-1 text-2xs text-muted tabular-nums"
            >
              {formatCompact(count)}
            </span>
          ),
      )}
      {nodes.map((node) => {
        const place = value.nodes.get(node.id);
        return (
          place && (
            <Node
              key={node.id}
              node={node}
              hasNamesake={namesakes.includes(node.id)}
              style={{ ...size, left: place.x, top: place.y }}
            />
          )
        );
      })}
    </div>
  );
}

export const GRAPH_LEGEND = "A solid arrow leads to what ran next, and a dashed one to what ran inside.";
