import { asArray, asObject, asString } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";

export function finishReasonsOf({ data }: ShownEvent): string[] {
  const reasons = [data.finish_reason, ...asArray(asObject(data.attributes)["gen_ai.response.finish_reasons"])];
  return reasons.flatMap((reason) => asString(reason) ?? []);
}
