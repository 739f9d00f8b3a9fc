import type { StepKind, Usage } from "../common/api";
import { clip, countOf, wordOf, type Fields } from "../common/fields";
import { isoOf, now } from "./clock";
import { encode, type Encoded } from "./encode";
import { errorOf, isFailure, type Ending } from "./ending";
import { payloadOf } from "./payload";
import type { Recording } from "./recording";

const MAX_NAME_LENGTH = 200;

export interface SpanFacts {
  id: string;
  parentId: string | undefined;
  kind: StepKind;
  name: string | undefined;
  provider?: string;
  /** The service tier that a model call asked for. */
  tier?: string;
  /** The graph's node that the step runs in, after the nodes of the graphs around it. */
  node?: string;
  /** For the node itself: the graph's round, which branches side by side share. */
  round?: number;
  /** A node called it, and gave it its own round. */
  isTask?: boolean;
  /** An end user or a thread that the run has not named before. */
  who?: Fields;
}

export interface SpanResult {
  output?: unknown;
  /** For a step whose input was still streaming in when it began. */
  input?: unknown;
  /** The model that answered, where the one asked for may be an alias or a deployment. */
  model?: string;
  usage?: Usage;
  /** More that the price depends on, by the names that the site has for it. */
  spend?: Fields;
  finishReason?: string;
  /** More members for the payload. */
  rest?: Fields;
}

interface Form {
  event: string;
  input: string;
  output: string;
}

const FORMS: Partial<Record<StepKind, Form>> = {
  model: { event: "model_called", input: "request", output: "response" },
  embedding: { event: "model_called", input: "input", output: "output" },
  tool: { event: "tool_called", input: "args", output: "result" },
  retriever: { event: "span_recorded", input: "query", output: "documents" },
};
const OTHER_FORM: Form = { event: "span_recorded", input: "input", output: "output" };

/** One step, from its start event to its end event. */
export class Span {
  readonly id: string;
  hasEnded = false;
  /** The run that records what happens below this step. */
  childRun: string | undefined;
  /** A graph that returns at a static breakpoint. */
  hasPaused = false;
  readonly startedAt = now();
  private readonly form: Form;
  private input: Encoded | undefined;
  private typed = "";
  private firstTokenAt: number | undefined;
  private hasLostText = false;

  constructor(
    readonly recording: Recording,
    readonly facts: SpanFacts,
  ) {
    this.id = facts.id;
    this.form = FORMS[facts.kind] ?? OTHER_FORM;
  }

  start(input: unknown, rest: Fields = {}): void {
    const { recording } = this;
    recording.openSpans.add(this);
    if (recording.hasBodies && input !== undefined) this.input = encode(input);
    const payload = recording.hasBodies ? payloadOf({ [this.form.input]: this.input, ...rest }) : undefined;
    recording.write("step_started", this.startedAt, this.dataOf({}), payload);
  }

  type(piece: unknown): void {
    if (this.hasEnded || typeof piece !== "string" || piece === "") return;
    this.firstTokenAt ??= now();
    if (!this.recording.hasBodies) return;
    this.typed += piece;
    // After a gap the pieces would read as another answer. The step's end brings the whole.
    this.hasLostText ||= !this.recording.type(this.id, piece);
  }

  end(ending: Ending, result: SpanResult = {}): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const { recording, form } = this;
    recording.openSpans.delete(this);

    const data = this.dataOf(result, ending);
    const isFailedCall = isFailure(ending) && form.event !== "span_recorded";
    if (isFailure(ending)) data.error = errorOf(ending, recording.hasBodies);
    if (isFailure(ending) && !isFailedCall) data.status = "ERROR";
    const payload = recording.hasBodies ? this.payloadOf(ending, result) : undefined;
    recording.write(isFailedCall ? "step_failed" : form.event, now(), data, payload);
    this.input = undefined;
    this.typed = "";
  }

  private payloadOf(ending: Ending, { input, output, rest }: SpanResult): Encoded | undefined {
    const { form } = this;
    const typed = this.typed || undefined;
    const members: Record<string, unknown> = { [form.input]: input, ...rest };
    if (isFailure(ending))
      Object.assign(members, { [form.output]: output, partial_response: typed, stack: ending.stack });
    else if (ending.outcome === "waiting") members.interrupts = ending.question;
    else members[form.output] = output === undefined ? (ending.answer ?? typed) : output;
    return payloadOf(members, { [form.input]: this.input });
  }

  private dataOf({ model, usage = {}, spend, finishReason }: SpanResult, ending?: Ending): Record<string, unknown> {
    const { parentId, kind, provider, node, round, isTask, who } = this.facts;
    const given = model ?? wordOf(this.facts.name);
    const name = given && clip(given, MAX_NAME_LENGTH);
    const { firstTokenAt, startedAt } = this;
    return {
      span_id: this.id,
      parent_span_id: parentId,
      started_at: isoOf(startedAt),
      model: this.form.event === "model_called" ? name : undefined,
      tool: kind === "tool" ? name : undefined,
      input_tokens: countOf(usage.input),
      output_tokens: countOf(usage.output),
      finish_reason: finishReason,
      first_token_ms: firstTokenAt === undefined ? undefined : Math.round(firstTokenAt - startedAt),
      runglass: {
        kind,
        name,
        provider,
        node,
        round,
        task: isTask || undefined,
        ...who,
        child_run: this.childRun,
        cache_read_tokens: countOf(usage.cacheRead),
        cache_write_tokens: countOf(usage.cacheWrite),
        reasoning_tokens: countOf(usage.reasoning),
        ...spend,
        waiting: ending?.outcome === "waiting" || this.hasPaused || undefined,
      },
    };
  }
}
