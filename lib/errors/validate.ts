import * as z from "zod";
import { Refusal } from "./refusal";

/** Parses input by a schema, or refuses it with the path of the first bad field. */
export function validate<Schema extends z.ZodType>(schema: Schema, input: unknown, what: string): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const path = z.core.toDotPath(issue?.path ?? []);
  throw new Refusal(
    400,
    "invalid_request",
    `${path ? `${path} in ${what}` : what[0]?.toUpperCase() + what.slice(1)}: ${issue?.message}.`,
    { path },
  );
}
