// What makes two tool calls equal.
import { sha256 } from "../../evidence/hash";
import { canonicalJson } from "../../json/canonical";
import { asObject, isObject, type Json } from "../../json/value";
import { MARKS } from "../../masking/marks";
import { parsed } from "../turn/state";

/** Each stands for any value, the first in OpenInference. A credential's mark is left out, since that seldom varies. */
const PLACEHOLDERS = ["__REDACTED__", ...Object.values(MARKS)];

function isNothing(args: Json): boolean {
  return args === null || args === "" || (isObject(args) && Object.keys(args).length === 0);
}

/** Null where the payload cannot tell this call from another. */
export function callDigestOf(tool: string, payload: Json | undefined, hasFailed: boolean): string | null {
  const { args, result = hasFailed ? null : undefined } = asObject(payload);
  if (args === undefined) return null;
  const call = [tool, parsed(args)];
  // A tool that takes nothing, such as one that turns a page, shows only by its result whether it got further.
  if (isNothing(call[1] ?? null)) {
    if (result === undefined) return null;
    call.push(hasFailed ? null : result);
  }
  const text = canonicalJson(call);
  return PLACEHOLDERS.some((placeholder) => text.includes(placeholder)) ? null : sha256(text).slice(0, 10);
}
