import type { TraceOptions } from "../common/api";
import { fieldsOf, type Fields } from "../common/fields";
import { currentSpan } from "../record/manual";
import { cancelled, isFailure, type Ending } from "../record/ending";
import type { Recording } from "../record/recording";
import { Span, type SpanFacts, type SpanResult } from "../record/span";
import { answerIn } from "../record/messages";
import { isFunctionalTask, isHidden, nodeOf, roundOf, taskOf, whoIn, type Start } from "./naming";

const MOST_REMEMBERED = 10_000;

export interface NewStep extends Pick<SpanFacts, "kind" | "name" | "provider" | "tier"> {
  input: unknown;
  rest?: Fields;
  /** Asked only of a step that begins an invocation. */
  options: () => TraceOptions;
}

interface Invocation {
  rootId: string;
  /** For each pause, the highest step that it has reached: in the end, the graph that returned with it. */
  paused: Set<OpenStep>;
  thread: string | undefined;
  /** The other run in which it began. */
  starter: Recording | undefined;
  /** Its steps that have not ended, parents first. */
  open: Set<Span>;
}

interface OpenStep {
  span: Span;
  invocation: Invocation;
  task: string | undefined;
  isHidden: boolean;
  parentId: string;
  /** The same for the calls of one graph on one thread. */
  graphKey: string;
}

/** A graph goes on from its pause when it is given a `Command`, or nothing, which LangChain wraps. */
function isResuming(given: unknown): boolean {
  const { lg_name, input } = fieldsOf(given);
  return lg_name === "Command" || input === null;
}

function resume({ paused }: Invocation, graphKey: string): void {
  const returned = [...paused].find((step) => step.span.hasEnded && step.graphKey === graphKey);
  if (returned !== undefined) paused.delete(returned);
}

/** The trees with an invocation in progress, among which a nested agent finds the one that started it. */
const busyTrees = new Set<StepTree>();

/** Places LangChain's runs, which are our steps, in the invocations of one trace. */
export class StepTree {
  private readonly open = new Map<string, OpenStep>();
  private readonly invocations = new Set<Invocation>();
  /** Steps that are not open, with their invocation if late children may still join them. */
  private readonly past = new Map<string, Invocation | null>();

  constructor(private readonly recording: Recording) {}

  span(id: string): Span | undefined {
    return this.open.get(id)?.span;
  }

  start(start: Start, step: NewStep): void {
    const { id, parentId = "" } = start;
    if (this.open.has(id)) return;
    const parent = this.open.get(parentId);
    const known = parent?.invocation ?? this.past.get(parentId);
    if (known === null || parent?.span.hasEnded || parent?.span.childRun !== undefined) return this.remember(id, null);

    const enclosing = currentSpan();
    const invocation = known ?? this.beginInvocation(start, step.options(), enclosing);
    const isChain = step.kind === "chain" || step.kind === "plumbing";
    const { thread, user } = whoIn(start);
    // A thread that begins inside a node is a helper's own.
    const who = this.recording.introduce(taskOf(start) === undefined ? { thread, user } : { user });
    const span = new Span(this.recording, {
      id,
      parentId: known ? parentId : enclosing?.recording === this.recording ? enclosing.id : undefined,
      kind: !known && isChain ? "agent" : step.kind,
      name: step.name,
      provider: step.provider,
      tier: step.tier,
      node: nodeOf(start),
      round: roundOf(start, step.name),
      isTask: isFunctionalTask(start, step.name),
      who,
    });
    const graphKey = `${step.name} ${String(start.metadata?.thread_id)}`;
    if (isChain && invocation.paused.size > 0 && isResuming(step.input)) resume(invocation, graphKey);
    const hides = known !== undefined && isChain && isHidden(start);
    const open = { span, invocation, task: taskOf(start), isHidden: hides, parentId, graphKey };
    this.open.set(id, open);
    invocation.open.add(span);
    span.start(open.isHidden ? undefined : step.input, step.rest);
  }

  pause(id: string): void {
    const step = this.open.get(id);
    // After `interrupt()` the node that asked is the step that waits.
    if (step === undefined || step.invocation.paused.has(step)) return;
    step.invocation.paused.add(step);
    step.span.hasPaused = true;
  }

  end(id: string, ending: Ending, result: SpanResult = {}): void {
    const step = this.open.get(id);
    if (step === undefined) return;
    const { span, invocation } = step;
    const isRoot = id === invocation.rootId;
    if (ending.outcome === "waiting") {
      invocation.paused.delete(step);
      invocation.paused.add(this.open.get(step.parentId) ?? step);
    }
    this.close(span, isFailure(ending) ? null : invocation);
    invocation.open.delete(span);

    // LangGraph reports a failed run before its other branches have wound down, and some never do.
    if (isRoot && isFailure(ending)) {
      for (const child of [...invocation.open].reverse()) {
        this.close(child, null);
        child.end(cancelled("The run ended before this step did."));
      }
    }
    try {
      span.end(ending, step.isHidden ? {} : result);
    } finally {
      if (isRoot) this.endInvocation(invocation, ending, result);
    }
  }

  /** For when no callback can come any more, as after a stream that the program stopped reading. */
  abandon(): void {
    for (const { rootId } of this.invocations)
      this.end(rootId, cancelled("The program let go of the run before it ended."));
  }

  /** The other trace in whose step an invocation begins. One that is given its own callbacks has no parent id. */
  private outerOf(start: Start): StepTree | undefined {
    const { parentId } = start;
    const task = taskOf(start);
    if (parentId === undefined && task === undefined) return undefined;
    const encloses = ({ open }: StepTree): boolean =>
      parentId === undefined
        ? [...open.values()].some((step) => step.task === task && step.span.id !== step.invocation.rootId)
        : open.has(parentId);
    return [...busyTrees].findLast((tree) => tree !== this && encloses(tree));
  }

  private beginInvocation(start: Start, options: TraceOptions, enclosing: Span | undefined): Invocation {
    const { id } = start;
    const outer = this.outerOf(start);
    // The outer trace may be shown the nested agent's steps too, which would count their tokens in both runs.
    const handedOver = outer?.span(id);
    if (handedOver !== undefined) handedOver.childRun = this.recording.id;
    const around = outer?.recording ?? enclosing?.recording;
    const starter = around === this.recording ? undefined : around;

    const invocation: Invocation = { rootId: id, paused: new Set(), thread: options.thread, starter, open: new Set() };
    this.invocations.add(invocation);
    busyTrees.add(this);
    this.recording.enter({
      ...options,
      parentRun: starter?.id ?? options.parentRun,
    });
    return invocation;
  }

  private endInvocation(invocation: Invocation, ending: Ending, { output }: SpanResult): void {
    this.invocations.delete(invocation);
    if (this.invocations.size === 0) busyTrees.delete(this);
    const isWaiting = invocation.paused.size > 0;
    invocation.starter?.waitingChildren[isWaiting ? "add" : "delete"](invocation.thread);
    if (isFailure(ending)) this.recording.leave(ending);
    else this.recording.leave(isWaiting ? { outcome: "waiting" } : { outcome: "completed", answer: answerIn(output) });
  }

  private close({ id }: Span, invocation: Invocation | null): void {
    this.open.delete(id);
    this.remember(id, invocation);
  }

  private remember(id: string, invocation: Invocation | null): void {
    this.past.set(id, invocation);
    if (this.past.size > MOST_REMEMBERED) this.past.delete(this.past.keys().next().value ?? id);
  }
}
