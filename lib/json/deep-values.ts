import { MAX_JSON_DEPTH } from "../errors/limits";
import { endOfString } from "./scan";

/**
 * Rewrites JSON text so that each array or object which stands `inside` that many others, and is itself nested past
 * the limit, becomes a string of its own text. That keeps such a value without ever building it.
 */
export function withDeepValuesAsText(text: string, inside: number): string {
  let rewritten = "";
  let copied = 0;
  let start = 0;
  let depth = 0;
  let isTooDeep = false;
  for (let at = 0; at < text.length;) {
    const character = text[at];
    if (character === "[" || character === "{") {
      if (depth++ === inside) start = at;
      isTooDeep ||= depth > inside + MAX_JSON_DEPTH;
    } else if ((character === "]" || character === "}") && --depth === inside && isTooDeep) {
      rewritten += text.slice(copied, start) + JSON.stringify(text.slice(start, at + 1));
      copied = at + 1;
      isTooDeep = false;
    }
    at = character === '"' ? endOfString(text, at) : at + 1;
  }
  return rewritten + text.slice(copied);
}
