// Reads what the steps around a repeated call were given, and what the model that asked for the call was asked.
import { asObject, type Json } from "../../json/value";
import { takesRequest, type PlacedCall, type StepAround } from "../../outline/triage/loops";
import { questionOfCall, RequestNumbers, requestOfStep, type PromptedQuestion } from "../../outline/triage/requests";
import { shapePrefixOf } from "../shapes";
import type { IndexedStep, StepCache } from "../steps";
import { stepsAround, wholeShapeOf } from "./step-path";

/** Agents side by side put their own model calls between another's and its tool. */
const MAX_CANDIDATES = 64;

interface ModelCall {
  step: IndexedStep;
  start: number;
}

/** The steps whose payloads say what a call was made for. */
export interface AskSources {
  call: PlacedCall;
  model: IndexedStep | undefined;
  /** The innermost of the steps around it: those that not all of the calls share. */
  own: (IndexedStep | undefined)[];
}

export class AskReader {
  /** Sets of calls overlap, and a prompt may be long. Only what was asked is kept of it. */
  private readonly questions = new Map<string, PromptedQuestion | null>();
  private models: ModelCall[] | undefined;

  constructor(
    private readonly steps: StepCache,
    private readonly payloadAt: (position: number) => Promise<Json | undefined>,
  ) {}

  /** Reads no payload. */
  async sourcesOf(calls: readonly PlacedCall[]): Promise<AskSources[]> {
    const sources: AskSources[] = [];
    for (const call of calls) {
      const own: AskSources["own"] = [];
      for (const step of call.around) {
        if (calls.every(({ around }) => around.some(({ id }) => id === step.id))) break;
        own.push(await this.steps.get(step.id));
      }
      sources.push({ call, model: await this.modelBefore(call), own });
    }
    return sources;
  }

  /** Adds to each call what it was made for. */
  async read(sources: readonly AskSources[]): Promise<void> {
    const questions = new RequestNumbers();
    const inputs: RequestNumbers[] = [];
    for (const { call, model, own } of sources) {
      const question = model && (await this.questionOf(model));
      call.question = question && questions.of(question.words);
      call.repeats = question?.repeats;
      for (const [at, step] of call.around.slice(0, own.length).entries()) {
        if (takesRequest(call, at))
          step.input = (inputs[at] ??= new RequestNumbers()).of(requestOfStep(await this.bodyOf(own[at])));
      }
    }
  }

  private async questionOf(model: IndexedStep): Promise<PromptedQuestion | null> {
    if (!this.questions.has(model.id)) this.questions.set(model.id, questionOfCall(await this.bodyOf(model)));
    return this.questions.get(model.id) ?? null;
  }

  private async bodyOf(step: IndexedStep | undefined): Promise<Json> {
    const body = {};
    for (const at of [step?.startAt, step?.endAt])
      if (typeof at === "number") Object.assign(body, asObject(await this.payloadAt(at)));
    return body;
  }

  /** The latest first. */
  private async modelCalls(): Promise<ModelCall[]> {
    return (this.models ??= (await this.steps.withShape(shapePrefixOf("model")))
      .map((step) => ({ step, start: wholeShapeOf(step)?.start ?? Infinity }))
      .sort((left, right) => right.start - left.start || (left.step.id < right.step.id ? -1 : 1)));
  }

  /** Of the model calls that began before it, the last of those that are nearest in the tree. */
  private async modelBefore({ start: began, around }: PlacedCall): Promise<IndexedStep | undefined> {
    const models = await this.modelCalls();
    const latest = models.findIndex(({ start }) => start < (began ?? -Infinity));
    const earlier = latest === -1 ? [] : models.slice(latest, latest + MAX_CANDIDATES);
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
