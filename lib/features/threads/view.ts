import * as z from "zod";
import { LEVELS } from "../../levels/level";
import { moment } from "../../reader/moment";

export const GROUP_SORTS = ["last", "runs", "failed", "cost"] as const;

export const usersQuery = z.object({
  since: moment.optional().describe("Count the runs that began at or after this ISO 8601 date or time."),
  until: moment.optional().describe("Count the runs that began before this ISO 8601 date or time."),
  sort: z.enum(GROUP_SORTS).default("last").describe("The latest or largest first."),
  user: z.string().max(1000).optional().describe("Only this end user, or their threads."),
  level: z.enum(LEVELS).optional().describe("A view below your own level."),
  limit: z.coerce.number<number | string>().int().min(1).max(200).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "must be the next_cursor of the page before")
    .optional(),
});

export const threadsQuery = usersQuery.extend({
  thread: z.string().max(1000).optional().describe("Only this thread: its hash or, at bodies, the client's id."),
});

const group = z.object({
  id: z.string(),
  runs: z.number(),
  failed: z.number(),
  first_at: z.string().describe("When its first run began."),
  last_at: z.string(),
  cost_usd: z.number().nullable().optional(),
  cost_is_partial: z.boolean().optional(),
});

const page = {
  level: z.enum(LEVELS),
  next_cursor: z.string().nullable(),
  cost_may_be_high: z
    .boolean()
    .optional()
    .describe(
      "Some run of the project in these days has `cache` or `tier` in its `unreported`, so any row's cost may be too high.",
    ),
};

export const threadPage = z.object({
  ...page,
  threads: z.array(
    group.extend({
      id: z.string().describe("A keyed hash of the client's id."),
      agent: z.string().nullable().describe("Of its first run, as are the next three."),
      thread_id: z.string().nullable().optional(),
      title: z.string().nullable().optional(),
      user: z.string().nullable().optional(),
    }),
  ),
});

export const userPage = z.object({ ...page, users: z.array(group) });

export type ThreadsQuery = z.infer<typeof threadsQuery>;
export type UsersQuery = z.infer<typeof usersQuery>;
export type GroupView = z.infer<typeof group>;
export type ThreadPage = z.infer<typeof threadPage>;
export type UserPage = z.infer<typeof userPage>;
