// Steps for agents with no framework.
import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { Step, StepOptions, Usage } from "../common/api";
import { fieldsOf } from "../common/fields";
import { endingOf } from "./ending";
import type { Recording } from "./recording";
import { Span } from "./span";
import { guarded } from "../common/warn";

export type StepWork<Result> = (step: Step) => Result;

const current = new AsyncLocalStorage<Span>();

/** The step whose work is running here. */
export function currentSpan(): Span | undefined {
  return current.getStore();
}

class ManualStep implements Step {
  readonly id: string;
  readonly #span: Span;
  #usage: Usage = {};

  constructor(span: Span) {
    this.id = span.id;
    this.#span = span;
  }

  step(name: string, options?: StepOptions): Step;
  step<Result>(name: string, work: StepWork<Result>): Result;
  step<Result>(name: string, options: StepOptions, work: StepWork<Result>): Result;
  step(name: string, options?: StepOptions | StepWork<unknown>, work?: StepWork<unknown>): unknown {
    return startStep(this.#span.recording, this.#span, name, options, work);
  }

  text(piece: string | null | undefined): void {
    guarded(() => this.#span.type(piece));
  }

  usage(tokens: Usage): void {
    this.#usage = { ...this.#usage, ...tokens };
  }

  end(output?: unknown): void {
    guarded(() => this.#span.end({ outcome: "completed" }, { output, usage: this.#usage }));
  }

  fail(error: unknown): void {
    guarded(() => this.#span.end(endingOf(error), { usage: this.#usage }));
  }
}

function runWork(span: Span, step: Step, work: StepWork<unknown>): unknown {
  function ended(output: unknown): unknown {
    step.end(output);
    return output;
  }
  function failed(error: unknown): never {
    step.fail(error);
    throw error;
  }

  try {
    const result = current.run(span, work, step);
    const isPending = typeof fieldsOf(result).then === "function";
    return isPending ? Promise.resolve(result).then(ended, failed) : ended(result);
  } catch (error) {
    return failed(error);
  }
}

export function startStep(
  recording: Recording,
  enclosing: Span | undefined,
  name: string,
  options: StepOptions | StepWork<unknown> = {},
  work?: StepWork<unknown>,
): unknown {
  if (typeof options === "function") return startStep(recording, enclosing, name, {}, options);

  const parent = enclosing?.recording === recording ? enclosing : undefined;
  const { kind = "span", input, provider } = { ...options };
  const span = new Span(recording, { id: randomUUID(), parentId: parent?.id, kind, name, provider });
  guarded(() => {
    if (parent === undefined) recording.hold(enclosing?.recording.id);
    span.start(input);
  });
  const step = new ManualStep(span);
  return work === undefined ? step : runWork(span, step, work);
}
