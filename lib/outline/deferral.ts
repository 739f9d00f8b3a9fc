import { errorClassOf } from "../evidence/error";
import { asObject, asString } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";

const DEFERRAL = /^(?:[\w.]{1,64}\.)?(?:ApprovalRequired|CallDeferred)\b/;

/** A tool call that was put off until someone approves it or runs it elsewhere. PydanticAI reports that as an error. */
export function isDeferral({ data }: Pick<ShownEvent, "data">): boolean {
  if (data.deferred === true || asObject(data.runglass).deferred === true) return true;
  if (data.error === undefined && data.runglass === undefined) return false;
  return DEFERRAL.test(asString(data.error) ?? errorClassOf(data) ?? "");
}
