// Reads what the steps around a repeated call were given, and what the model that asked for the call was asked.
import { asObject, type Json } from "../../json/value";
import { inputDigestOf, questionDigestOf } from "../../outline/triage/ask-digest";
import type { PlacedCall, StepAround } from "../../outline/triage/loops";
import { shapePrefixOf } from "../shapes";
import type { IndexedStep, StepCache } from "../steps";
import { stepsAround, wholeShapeOf } from "./step-path";

/** Agents side by side put their own model calls between another's and its tool. */
const MAX_CANDIDATES = 64;

type Digest = (payload: Json) => string | null;

interface ModelCall {
  step: IndexedStep;
  start: number;
}

export class AskReader {
  private readonly digests = new Map<string, string | null>();
  private models: ModelCall[] | undefined;

  constructor(
    private readonly steps: StepCache,
    private readonly payloadAt: (position: number) => Promise<Json | undefined>,
  ) {}

  async addTo(calls: readonly PlacedCall[]): Promise<void> {
    for (const call of calls) {
      call.question = await this.digestOf(await this.modelBefore(call), questionDigestOf);
      for (const step of call.around) {
        if (calls.every(({ around }) => around.some(({ id }) => id === step.id))) break;
        step.input = await this.digestOf(await this.steps.get(step.id), inputDigestOf);
      }
    }
  }

  private async digestOf(step: IndexedStep | undefined, digest: Digest): Promise<string | null> {
    if (step === undefined) return null;
    if (!this.digests.has(step.id)) {
      const body = {};
      for (const at of [step.startAt, step.endAt])
        if (at !== null) Object.assign(body, asObject(await this.payloadAt(at)));
      this.digests.set(step.id, digest(body));
    }
    return this.digests.get(step.id) ?? null;
  }

  /** The latest first. */
  private async modelCalls(): Promise<ModelCall[]> {
    return (this.models ??= (await this.steps.withShape(shapePrefixOf("model")))
      .map((step) => ({ step, start: wholeShapeOf(step)?.start ?? Infinity }))
      .sort((left, right) => right.start - left.start || (left.step.id < right.step.id ? -1 : 1)));
  }

  /** Of the model calls that began before it, the last of those that are nearest in the tree. */
  private async modelBefore({ id, around }: PlacedCall): Promise<IndexedStep | undefined> {
    const began = wholeShapeOf(await this.steps.get(id))?.start ?? -Infinity;
    const earlier = (await this.modelCalls()).filter(({ start }) => start < began).slice(0, MAX_CANDIDATES);
    const isShared = (step: StepAround): boolean => around.some((own) => own.id === step.id);
    let nearest: { step: IndexedStep; depth: number } | undefined;
    for (const { step } of earlier) {
      const path = await stepsAround(step, this.steps);
      if (path.some((outer) => outer.shape?.kind === "tool" && !isShared(outer))) continue;
      const depth = path.filter(isShared).length;
      if (depth > (nearest?.depth ?? -1)) nearest = { step, depth };
      if (depth === around.length) break;
    }
    return nearest?.step;
  }
}
