import { isInteger } from "../json/value";
import { hasPlainShape } from "./plain-string";

const MAX_NAME_LENGTH = 200;
const MAX_LIST_LENGTH = 20;
const MAX_REMEMBERED = 4096;

const MODEL_KEYS = new Set([
  "model",
  "answered_by",
  "gen_ai.request.model",
  "gen_ai.response.model",
  "mlflow.llm.model",
]);

/** Ids and times differ in every event, so they would only crowd the cache, and no rule can catch them. */
const ID_OR_TIME = /^(?:[\da-f-]{1,200}|\d[\d.:TZ+-]{1,40})$/;
const EXPERIMENT = /^experiment:\/\/(\w[\w.-]*(?:\/\w[\w.-]*){0,15})(?:\?at=commit:[\da-f]{7,128})?$/;

const verdicts = new Map<string, boolean>();

function isPlainString(text: string, anySlashes: boolean): boolean {
  if (text.length > MAX_NAME_LENGTH) return false;
  if (ID_OR_TIME.test(text)) return true;
  if (!anySlashes && text.indexOf("/") !== text.lastIndexOf("/")) return false;

  let verdict = verdicts.get(text);
  if (verdict === undefined) {
    if (verdicts.size >= MAX_REMEMBERED) verdicts.clear();
    verdicts.set(text, (verdict = hasPlainShape(text)));
  }
  return verdict;
}

/** Whether a value may show below `bodies` under `key`. The key matters only in that a model may have more slashes. */
export function isPlainName(value: unknown, key = ""): boolean {
  if (typeof value === "string") return isPlainString(value, MODEL_KEYS.has(key));
  if (!Array.isArray(value)) return typeof value === "boolean" || isInteger(value);
  return (
    value.length >= 1 &&
    value.length <= MAX_LIST_LENGTH &&
    value.every((item) => typeof item === "string" && isPlainName(item, key))
  );
}

/** One plain word, or two with a space between, such as `chat small-1`. */
export function isPlainSpanName(value: unknown): boolean {
  if (typeof value !== "string" || /[/@+]/.test(value)) return false;
  const space = value.indexOf(" ");
  if (space === -1) return isPlainString(value, false);
  // A second space is no part of a plain word.
  return isPlainString(value.slice(0, space), false) && isPlainString(value.slice(space + 1), false);
}

export function isPlainExperiment(value: unknown): boolean {
  const path = typeof value === "string" ? EXPERIMENT.exec(value)?.[1] : undefined;
  return path !== undefined && isPlainString(path, true) && isPlainString(`${path}/x`, true);
}
