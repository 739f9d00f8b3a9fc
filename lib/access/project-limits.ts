import * as z from "zod";
import { LEVELS } from "../levels/level";
import { liveLevel, parsePolicy } from "../levels/policy";
import { setProject } from "./projects";
import type { Viewer } from "./viewer";

const limit = z.enum(LEVELS).nullable().optional();

export const limitsChange = z
  .strictObject({
    ceiling: limit.describe("Null lets nobody read the project's runs."),
    policy: z.string().optional().describe("A provrun telemetry policy to take the ceiling from."),
    link_ceiling: limit.describe("Null allows no share links."),
  })
  .refine((change) => Object.keys(change).length > 0, "must have ceiling, policy or link_ceiling")
  .refine(
    ({ ceiling, policy }) => ceiling === undefined || policy === undefined,
    "cannot have both ceiling and policy",
  );

export async function setLimits(actor: Viewer, project: string, change: z.infer<typeof limitsChange>): Promise<void> {
  const ceiling = change.policy === undefined ? change.ceiling : liveLevel(parsePolicy(change.policy));
  await setProject(actor, project, { ceiling, linkCeiling: change.link_ceiling });
}
