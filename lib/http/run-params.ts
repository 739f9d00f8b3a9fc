import * as z from "zod";
import { Refusal } from "../errors/refusal";
import { LEVELS } from "../levels/level";

/** Any text passes, so that a malformed id gets the same 404 as a missing run. */
export const runParams = z.object({ project: z.string(), id: z.string() });

export const levelQuery = z.object({ level: z.enum(LEVELS).optional().describe("A view below your own level.") });

/** A file cannot be cut, so a view below `bodies` has none. */
export function requireWholeView({ level = "bodies" }: z.infer<typeof levelQuery>): void {
  if (level !== "bodies")
    throw new Refusal(403, "level_too_high", `A file needs the level bodies, and ${level} was asked for.`);
}

export const flag = z.stringbool("must be 1 or 0").default(false);

export const count = z
  .string()
  .regex(/^\d{1,15}$/, "must be a whole number, 0 or more")
  // Nothing is numbered this high, and PostgreSQL refuses a larger number where it expects an integer.
  .transform((digits) => Math.min(Number(digits), 2 ** 30));
