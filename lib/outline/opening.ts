// What a run began with: the words for its title, and whether it goes on from a pause.
import { asObject, asString, type Json } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";
import { clientIn, habitsOf } from "./clients";
import { textOf } from "./conversation/message";
import { datedStartOf } from "./log-time";
import type { StepPlace } from "./step-event";
import { inputOfCall, inputOfStep } from "./turn/input";

export interface Opening {
  title: string | null;
  /** "unknown" for a model call whose prompt ends with the user's words, as it does on either side of most pauses. */
  resumes: "yes" | "no" | "unknown" | null;
}

const NOT_SPOKEN_TO = new Set<Json | undefined>(["tool", "retriever", "embedding"]);

function isCall({ event, data }: ShownEvent, payload: Json | undefined): boolean {
  const { kind } = asObject(data.runglass);
  return kind === undefined ? event === "model_called" || "request" in asObject(payload) : kind === "model";
}

/**
 * How good a witness an event is, as text that sorts the best first: the run itself, then a step with no parent, then
 * the step that began first. Null for an event that is none.
 */
export function rankOf(event: ShownEvent, payload: Json | undefined, step: StepPlace | null): string | null {
  if (event.event === "run_created") return "";
  if (step === null) return null;
  const own = asObject(event.data.runglass);
  if (own.root !== true && own.title === undefined && NOT_SPOKEN_TO.has(own.kind)) return null;
  if (habitsOf(clientIn(event, payload)).hasWorkflows && own.kind === "agent") return null;
  const isTop = step.parentId === null && step.phase !== "amendment";
  return `${isTop ? 0 : 1} ${datedStartOf(event) ?? "~"} ${isCall(event, payload) ? 1 : 0}`;
}

/** A log without bodies says what they showed. */
function resumesStated({ data }: ShownEvent): Opening["resumes"] {
  const { resumes } = asObject(data.runglass);
  return resumes === "yes" || resumes === "no" || resumes === "unknown" ? resumes : null;
}

export function openingIn(event: ShownEvent, payload: Json | undefined): Opening {
  const spec = asObject(event.event === "run_created" ? event.data.spec : null);
  const stated = asString(asObject(event.data.runglass).title) ?? asString(spec.prompt) ?? asString(spec.name);
  const called = isCall(event, payload);
  const input = called ? inputOfCall(payload) : inputOfStep(payload);
  const said = textOf(input?.messages.slice(-1) ?? []) || null;
  // Earlier releases wrote their own guess at a title on the steps of outside sources.
  const isProgramsOwn = event.event === "run_created" || event.component === "runglass";
  return {
    title: isProgramsOwn ? (stated ?? said) : (said ?? stated),
    resumes: input === null ? resumesStated(event) : input.resumes ? "yes" : called ? "unknown" : "no",
  };
}
