import { isObject, type Json } from "@/lib/json/value";

const MOST_VALUES = 5000;
const MOST_PICTURES = 20;
const DATA_URL = /^data:image\/[\w.+-]{1,20};base64,/;
/** How PNG, JPEG, GIF, WebP and AVIF files begin, in base64. */
const SIGNATURE = /^(?:iVBORw0KGg|\/9j\/|R0lGOD[dl]h|UklGR.{6}XRUJQ|AAAA.{2}Z0eXBhdmlm)[\w+/]{16}/;

/** The images near the top of a value, in base64. Tools agree on no key for one, so its own first bytes tell. */
export function picturesIn(value: Json): string[] {
  const [values, found] = [[value], new Set<string>()];
  for (const each of values) {
    if (typeof each === "string") {
      const content = each.replace(DATA_URL, "");
      if (SIGNATURE.test(content)) found.add(content);
    } else if (values.length < MOST_VALUES && (Array.isArray(each) || isObject(each))) {
      values.push(...(Array.isArray(each) ? each : Object.values(each)).slice(0, MOST_VALUES - values.length));
    }
  }
  return [...found].slice(0, MOST_PICTURES);
}
