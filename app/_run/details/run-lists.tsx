import { Download, FileInput, FilePen, ShieldAlert, ShieldCheck, ShieldX, type LucideIcon } from "lucide-react";
import Link from "next/link";
import { useMemo, useState, type ReactElement, type ReactNode } from "react";
import { Badge } from "@/app/_ui/badge";
import { formatBytes, formatCompact, plural } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
import { runPath, threadPath } from "@/app/_ui/paths";
import { costWords, titleOf } from "@/app/_ui/run-words";
import { StatusMark } from "@/app/_ui/status-mark";
import { Time } from "@/app/_ui/time";
import { outputFaultOf } from "@/lib/evidence/output-fault";
import { asString } from "@/lib/json/value";
import { filesTouchedIn } from "@/lib/outline/tree/files";
import { isRepeatedCall } from "@/lib/outline/tree/repeated-call";
import { labelOf, type Step } from "@/lib/outline/tree/step";
import { addSums, NO_SUMS, totalTokensOf, type Sums } from "@/lib/outline/tree/sums";
import type { RunView } from "@/lib/reader/run-view";
import { Block } from "../content/block";
import { MoreButton } from "../content/long-text";
import { sourceUrl } from "../data/source";
import { StepIcon } from "../kinds";
import { useScene } from "../scene";

const LINE =
  "flex h-8 w-full items-center gap-2 px-3 text-left -outline-offset-2 hover:bg-hover [&>svg]:size-3.5 [&>svg]:shrink-0";
const NAME = "min-w-0 flex-1 truncate";
const NOTE = "shrink-0 text-right text-xs text-faint tabular-nums";
const PAGE = 8;

/** Cut at its start, since paths in one list mostly differ at their end. */
function Path({ path }: { path: string }): ReactElement {
  return (
    <span dir="rtl" className={`${NAME} text-left [unicode-bidi:isolate]!`}>
      <bdi dir="ltr">{path}</bdi>
    </span>
  );
}

function Lines<Item>({
  title,
  aside,
  items,
  line,
}: {
  title: string;
  aside?: ReactNode;
  items: readonly Item[];
  line: (item: Item) => ReactNode;
}): ReactElement | null {
  const [limit, setLimit] = useState(PAGE);
  if (items.length === 0) return null;
  return (
    <Block title={title} aside={aside}>
      <ul className="divide-y overflow-hidden rounded-lg border">
        {items.slice(0, limit).map((item, index) => (
          <li key={index}>{line(item)}</li>
        ))}
      </ul>
      {items.length > limit && (
        <MoreButton onClick={() => setLimit(limit + 100)}>{`Show more (${items.length - limit} left)`}</MoreButton>
      )}
    </Block>
  );
}

/** The files that a coding agent changed, and then those that it only read. Choosing one opens its last such call. */
export function TouchedFiles(): ReactElement {
  const { tree, choose } = useScene();
  const files = useMemo(() => filesTouchedIn(tree), [tree]);
  return (
    <Lines
      title="Files"
      items={files}
      line={({ path, changes, step }) => (
        <button type="button" title={path} onClick={() => choose(step)} className={LINE}>
          {changes > 0 ? <FilePen className="text-tool" /> : <FileInput className="text-faint" />}
          <Path path={path} />
          <span className={NOTE}>{changes > 0 ? plural(changes, "change") : "read"}</span>
        </button>
      )}
    />
  );
}

interface Callee {
  first: Step;
  label: string;
  calls: number;
  sums: Sums;
}

/** Each model and tool, with what it was used for in all. Choosing one finds its calls. */
export function Callees(): ReactElement {
  const { tree, setAddress } = useScene();
  const callees = useMemo(() => {
    const byName = new Map<string, Callee>();
    for (const node of tree.nodes) {
      const { step, own } = node;
      if (!["model", "embedding", "tool"].includes(step.kind) || isRepeatedCall(node)) continue;
      // A call that names no model has learned it from a step around it.
      const label = step.tallied?.usage?.isSum ? labelOf(step) : (step.tallied?.usage?.model ?? labelOf(step));
      const key = `${step.kind} ${label}`;
      const { first, calls, sums } = byName.get(key) ?? { first: step, calls: 0, sums: NO_SUMS };
      byName.set(key, { first, label, calls: calls + 1, sums: addSums(sums, own) });
    }
    return [...byName.values()].sort(
      (left, right) => left.first.kind.localeCompare(right.first.kind) || right.calls - left.calls,
    );
  }, [tree]);

  const line = ({ first, label, calls, sums }: Callee): ReactElement => (
    <button
      type="button"
      className={LINE}
      onClick={() =>
        setAddress({ view: "timeline", find: first.name, show: first.kind === "tool" ? "tools" : "models" })
      }
    >
      <StepIcon kind={first.kind} state="ended" />
      <span className={NAME}>
        <CutAtEnd>{label}</CutAtEnd>
      </span>
      {sums.failures > 0 && <span className="text-xs text-bad">{sums.failures} failed</span>}
      <span className={NOTE}>
        {[
          totalTokensOf(sums) !== null && `${formatCompact(totalTokensOf(sums))} tokens`,
          sums.cost !== null && costWords(sums.cost, sums.unpriced),
          plural(calls, "call"),
        ]
          .filter(Boolean)
          .join(" · ")}
      </span>
    </button>
  );
  return <Lines title="Models and tools" items={callees} line={line} />;
}

const HANDLED = new Map<string, { list: "inputs" | "access"; icon: LucideIcon; color: string; note: string }>([
  ["input_staged", { list: "inputs", icon: FileInput, color: "text-faint", note: "Staged" }],
  ["access_granted", { list: "access", icon: ShieldCheck, color: "text-good", note: "Granted" }],
  ["access_denied", { list: "access", icon: ShieldX, color: "text-bad", note: "Denied" }],
]);

/** What provrun gave the agent to read, and what it refused. */
export function InputsAndAccess(): ReactElement {
  const { tree, choose } = useScene();
  const handled = useMemo(
    () =>
      tree.nodes.flatMap(({ step }) => {
        const item = step.records[0]?.item;
        const look = item && HANDLED.get(item.event);
        return look
          ? [
              {
                ...look,
                id: step.id,
                name:
                  asString(item.data.name) ??
                  item.refs?.[0] ??
                  asString(item.data.mode) ??
                  asString(item.data.kind) ??
                  labelOf(step),
              },
            ]
          : [];
      }),
    [tree],
  );
  const line = ({ id, name, icon: Icon, color, note }: (typeof handled)[number]): ReactElement => (
    <button type="button" title={name} className={LINE} onClick={() => choose(id)}>
      <Icon className={color} />
      <Path path={name} />
      <span className={NOTE}>{note}</span>
    </button>
  );
  return (
    <>
      <Lines title="Inputs" items={handled.filter(({ list }) => list === "inputs")} line={line} />
      <Lines title="Access" items={handled.filter(({ list }) => list === "access")} line={line} />
    </>
  );
}

const OUTPUT_FAULTS = { changed: "Changed", unrecorded: "Not recorded" };

export function Outputs(): ReactElement {
  const { run, source } = useScene();
  const line = ({ name, part, size }: NonNullable<typeof run.outputs>[number]): ReactElement => {
    const fault = outputFaultOf(
      name,
      run.output_problems.filter((problem) => problem.part === part),
    );
    const path = `/outputs/${name.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
    return fault === null ? (
      <a download href={sourceUrl(source, path, { part })} className={LINE}>
        <Download className="text-faint" />
        <Path path={name} />
        <span className={NOTE}>{formatBytes(size)}</span>
      </a>
    ) : (
      <div title="It is not offered for download. The run's export has it arrived." className={LINE}>
        <ShieldAlert className="text-warn" />
        <Path path={name} />
        <Badge tone="warn">{OUTPUT_FAULTS[fault]}</Badge>
      </div>
    );
  };
  return <Lines title="Outputs" items={run.outputs ?? []} line={line} />;
}

export function RelatedRuns(): ReactElement {
  const { related, run } = useScene();
  const line = (other: RunView): ReactElement => {
    const isThis = other.id === run.id;
    return (
      <Link href={runPath(other)} prefetch={false} aria-current={isThis ? "page" : undefined} className={LINE}>
        <StatusMark status={other.status} iconOnly />
        <span className={NAME}>
          <CutAtEnd>{titleOf(other)}</CutAtEnd>
        </span>
        <span className={NOTE}>{isThis ? "This run" : <Time at={other.started_at} format="short" />}</span>
      </Link>
    );
  };
  // Of a long thread, the runs nearest to this one. Its own page has the rest.
  const at = related.thread.findIndex(({ id }) => id === run.id);
  const from = Math.max(0, Math.min(at - PAGE / 2, related.thread.length - PAGE));
  const near = related.thread.slice(from, from + PAGE);
  const count = related.thread_before + 1 + related.thread_after;
  const all = run.thread !== null && count > PAGE && (
    <Link href={threadPath(run.project, run.thread)} prefetch={false} className="ml-auto text-accent hover:underline">
      All {plural(count, "run")}
    </Link>
  );
  return (
    <>
      <Lines title="Thread" aside={all} items={near.some(({ id }) => id !== run.id) ? near : []} line={line} />
      <Lines title="Started by" items={related.parent ? [related.parent] : []} line={line} />
      <Lines title="Runs it started" items={related.children} line={line} />
    </>
  );
}
