import * as z from "zod";
import { LEVELS } from "../../levels/level";

export const REQUEST_STATES = ["pending", "approved", "declined", "ended", "expired"] as const;

export const MIN_MINUTES = 10;
export const MAX_MINUTES = 30 * 24 * 60;
export const MAX_REASON = 500;

export const newRequest = z.strictObject({
  level: z.enum(LEVELS),
  reason: z.string().trim().min(1, "must say why").max(MAX_REASON).describe("Approvers and the audit log see it."),
  thread: z.boolean().default(false).describe("For every run of its thread."),
});

export const approval = z.strictObject({
  minutes: z.int().min(MIN_MINUTES, `must be at least ${MIN_MINUTES}`).max(MAX_MINUTES, "must be at most 30 days"),
});

export const accessRequest = z.object({
  id: z.string(),
  project: z.string(),
  run: z.string(),
  thread: z.boolean(),
  level: z.enum(LEVELS),
  reason: z.string(),
  asker: z.string(),
  created_at: z.string(),
  state: z.enum(REQUEST_STATES).describe("`ended`: withdrawn, or cut short. `expired`: its time ran out."),
  decided_by: z.string().nullable(),
  expires_at: z.string().nullable(),
  may_decide: z.boolean(),
});

export const requestList = z.object({ requests: z.array(accessRequest) });

export type AccessRequest = z.infer<typeof accessRequest>;
export type RequestState = AccessRequest["state"];
