// The tracer's public types. They import nothing, so they check without LangChain or Node's types installed.

export type Surface = "api" | "chat" | "code" | "cowork";

export interface TraceOptions {
  /** The agent's name. Defaults to the graph's. */
  agent?: string;
  /** What the agent runs on. Defaults to `langgraph` or `langchain` under those. */
  platform?: string;
  /** Where the agent is used. Defaults to `api`. */
  surface?: Surface;
  /** The conversation. Defaults to LangGraph's `thread_id`. */
  thread?: string;
  /** The end user. */
  user?: string;
  tags?: string[];
  metadata?: Record<string, unknown>;
  environment?: string;
  release?: string;
  /** The id of the run that started this one. Defaults to the enclosing trace's, or to `RUNGLASS_PARENT_RUN`. */
  parentRun?: string;
  /** With `false`, only names, times and token counts leave the process. Set on the client, no trace can undo it. */
  bodies?: boolean;
  /** With `true`, LangChain's models are asked to stream even under `invoke`, so that viewers see answers being typed. */
  stream?: boolean;
}

/** Trace options given here are the defaults of every trace. */
export interface RunglassOptions extends TraceOptions {
  /** The site's address. Defaults to `RUNGLASS_URL`. */
  url?: string;
  /** An ingest key. Defaults to `RUNGLASS_KEY`. */
  key?: string;
  /** How much may wait for delivery. Defaults to 128 MiB. */
  bufferBytes?: number;
}

export type StepKind = "agent" | "chain" | "model" | "tool" | "retriever" | "embedding" | "span" | "plumbing";

export interface StepOptions {
  /** Defaults to `span`. The name of a `model` or `embedding` step is its model's, and of a `tool` step its tool's. */
  kind?: StepKind;
  input?: unknown;
  /** Who serves the model, such as `openai`. */
  provider?: string;
}

export interface Usage {
  /** Cached tokens included. */
  input?: number;
  /** Reasoning tokens included. */
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
}

export interface StepStarter {
  /** Starts a step, which the caller ends. */
  step(name: string, options?: StepOptions): Step;
  /** Runs `work` as a step. Its result or error ends the step and passes through, and steps begun inside it nest. */
  step<Result>(name: string, work: (step: Step) => Result): Result;
  step<Result>(name: string, options: StepOptions, work: (step: Step) => Result): Result;
}

export interface ScoreOptions {
  /** The `id` of the step that is scored. Without it, the run is. */
  step?: string;
  comment?: string;
}

export interface Step extends StepStarter {
  readonly id: string;
  /** Adds a piece of the answer, which viewers see at once. */
  text(piece: string | null | undefined): void;
  usage(tokens: Usage): void;
  /** The output defaults to the text so far. */
  end(output?: unknown): void;
  fail(error: unknown): void;
}

/** One run. Pass it in LangChain's `callbacks`, or record steps on it yourself. */
export interface Trace extends StepStarter {
  readonly runId: string;
  /** The run's page. It can be opened before the run starts. */
  readonly url: string;
  /** Ends a run of your own steps. A LangChain invocation ends its run by itself. */
  end(answer?: unknown): void;
  /** Ends it as failed, or as cancelled if the error is an abort. */
  fail(error: unknown): void;
  /** Ends it as waiting for a person. The next step resumes it. */
  pause(): void;
  /** Scores the run or one of its steps, also after its end. */
  score(name: string, value: number | boolean | string, options?: ScoreOptions): void;
  /** One of the callbacks that LangChain calls, by which its types accept a trace. */
  handleChainEnd(output: unknown, runId: string): unknown;
}
