import type { ScoreOptions, Step, StepOptions, Trace } from "./common/api";
import { ambientStep } from "./langchain/ambient";
import { Callbacks } from "./langchain/callbacks";
import { currentSpan, startStep, type StepWork } from "./record/manual";
import { endingOf, type Ending } from "./record/ending";
import type { Recording } from "./record/recording";
import { guarded } from "./common/warn";

export class RunTrace extends Callbacks implements Trace {
  readonly runId: string;
  readonly #recording: Recording;

  constructor(
    recording: Recording,
    readonly url: string,
  ) {
    super(recording);
    this.runId = recording.id;
    this.#recording = recording;
    const enclosing = ambientStep().handlers.findLast((handler) => handler instanceof RunTrace);
    recording.parentRun ??= enclosing?.runId ?? currentSpan()?.recording.id;
  }

  step(name: string, options?: StepOptions): Step;
  step<Result>(name: string, work: StepWork<Result>): Result;
  step<Result>(name: string, options: StepOptions, work: StepWork<Result>): Result;
  step(name: string, options?: StepOptions | StepWork<unknown>, work?: StepWork<unknown>): unknown {
    const [manual, ambient] = [currentSpan(), this.ambientSpan()];
    const innermost = manual && ambient && manual.startedAt > ambient.startedAt ? manual : (ambient ?? manual);
    return startStep(this.#recording, innermost, name, options, work);
  }

  end(answer?: unknown): void {
    this.#release(() => ({ outcome: "completed", answer }));
  }

  fail(error: unknown): void {
    this.#release(() => endingOf(error));
  }

  pause(): void {
    this.#release(() => ({ outcome: "waiting" }));
  }

  score(name: string, value: number | boolean | string, options: ScoreOptions = {}): void {
    guarded(() => this.#recording.score(name, value, options));
  }

  #release(ending: () => Ending): void {
    guarded(() => this.#recording.release(ending()));
  }
}
