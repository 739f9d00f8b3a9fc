import { closest, distance } from "fastest-levenshtein";
import * as z from "zod";
import { Refusal } from "../errors/refusal";
import { validate } from "../errors/validate";

/** A link's token is a credential, which is read before any contract is. */
const CREDENTIAL = "share";
const MAX_QUOTED = 80;

function refusal(name: string, fault: string): Refusal {
  const path = name.slice(0, MAX_QUOTED);
  return new Refusal(400, "invalid_request", `"${path}" in the query ${fault}`, { path });
}

function adviceOn(name: string, known: readonly string[]): string {
  if (known.length === 0) return "This route takes none.";
  const typed = name.slice(0, MAX_QUOTED).toLowerCase();
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= 2 ? `Did you mean "${nearest}"?` : `Use any of ${known.join(", ")}.`;
}

/** A parameter that may be repeated is a union of one value and a list. */
export function takesSeveral(schema: unknown): boolean {
  if (schema instanceof z.ZodOptional) return takesSeveral(schema.unwrap());
  return schema instanceof z.ZodUnion && schema.options.some((option) => option instanceof z.ZodArray);
}

/**
 * A request's query, by a route's schema. A parameter that would be ignored is refused, since a mistyped filter would
 * match everything. An empty value counts as absent, as a form with an unfilled field sends one.
 */
export function parseQuery<Schema extends z.ZodObject>(schema: Schema, parameters: URLSearchParams): z.output<Schema> {
  const known = Object.keys(schema.shape);
  const given = new Map<string, string[]>();
  for (const [name, value] of parameters) {
    if (name !== CREDENTIAL && !known.includes(name))
      throw refusal(name, `is not a known parameter. ${adviceOn(name, known)}`);
    const values = given.get(name) ?? [];
    if (value === "" || values.includes(value)) continue;
    if (values.length > 0 && !takesSeveral(schema.shape[name]))
      throw refusal(name, "is given twice. It takes one value.");
    given.set(name, [...values, value]);
  }
  const query = Array.from(given, ([name, values]) => [name, values.length === 1 ? values[0] : values]);
  return validate(schema, Object.fromEntries(query), "the query");
}

export function queryOf(request: Request, schema: z.ZodObject = z.object({})): unknown {
  return parseQuery(schema, new URL(request.url).searchParams);
}
