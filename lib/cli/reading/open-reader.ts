import * as z from "zod";
import { readEnvironment, settings } from "../../site/settings";
import type { SiteReader } from "./site-reader";

const TOKEN_RULE = "must be a personal token, from your Account page";

export const WHICH_SITE =
  "With a personal token in RUNGLASS_TOKEN it reads the site at RUNGLASS_URL, and otherwise this machine's database.";

export async function openReader(): Promise<SiteReader> {
  const { RUNGLASS_TOKEN } = readEnvironment(
    z.object({
      RUNGLASS_TOKEN: z
        .string()
        .regex(/^[!-~]+$/, TOKEN_RULE)
        .optional(),
    }),
  );
  if (RUNGLASS_TOKEN === undefined) return (await import("./local")).localReader;
  return (await import("./remote")).remoteReader(settings().url, RUNGLASS_TOKEN);
}
