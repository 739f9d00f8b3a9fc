// What a project masks beside credentials.
import * as z from "zod";

export const MASK_KINDS = ["cards", "emails", "phones"] as const;

export type MaskKind = (typeof MASK_KINDS)[number];

export const maskKinds = z.array(z.enum(MASK_KINDS)).max(MASK_KINDS.length);

export const maskPatterns = z
  .array(z.string().min(1).max(300))
  .max(20)
  .describe("Regular expressions in RE2's syntax.");

export interface Masks {
  kinds: MaskKind[];
  patterns: string[];
}

export function masksIn(stored: string): Masks {
  return { kinds: [], patterns: [], ...(JSON.parse(stored) as Partial<Masks>) };
}
