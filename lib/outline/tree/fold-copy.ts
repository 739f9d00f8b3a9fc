import { asObject, asString } from "../../json/value";
import { liteLlmRoleOf } from "../clients";
import type { Step } from "./step";

const isCall = ({ kind }: Step): boolean => kind === "model" || kind === "embedding";

/** LiteLLM's copy of a call cannot know what its parent is. Below a call it only repeats that one. */
export function foldCopy(step: Step, parent: Step): void {
  if (!isCall(step) || !isCall(parent)) return;
  const copy = step.records.find(({ item }) => liteLlmRoleOf(item) === "copy");
  if (copy === undefined) return;
  step.kind = "plumbing";
  step.name = asString(asObject(copy.item.data.runglass).name);
}
