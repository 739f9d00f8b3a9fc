import * as z from "zod";
import { LEVELS } from "../../levels/level";
import { timeZone } from "../../reader/time-zone";
import { ALERT_KINDS } from "./kinds";

const URL_RULE = "must be an address such as https://hooks.example.com/runglass";

export const newAlert = z.strictObject({
  when: z.enum(ALERT_KINDS, `must be one of ${ALERT_KINDS.join(", ")}`),
  url: z.url({ protocol: /^https?$/, error: URL_RULE }).max(2000),
  level: z.enum(LEVELS).default("names").describe("What its messages show. At most your own level."),
  limit: z.number().min(0).optional().describe("A percentage for failure_rate, and US dollars for daily_cost."),
  zone: timeZone.default("UTC").describe("For daily_cost: where its days begin."),
  view: z.string().max(100).optional().describe("For view: the id of a saved view."),
});

export const alertChange = newAlert
  .pick({ url: true, limit: true })
  .extend({
    level: newAlert.shape.level.unwrap(),
    paused: z.boolean(),
    revision: z.string().max(100).describe("From the list. The change is refused if the alert has been edited since."),
  })
  .partial()
  .describe("Whoever gives url, limit or level needs the alert's level, and becomes its owner.");

export const createdAlert = z.object({
  id: z.string(),
  secret: z.string().describe("Signs its messages as Standard Webhooks. It is not shown again."),
});

export const deliveryView = z.object({
  id: z.string().describe("The message's webhook-id."),
  created_at: z.string(),
  test: z.boolean(),
  count: z.number().describe("How many things the message tells of."),
  state: z.enum(["pending", "delivered", "failed", "dropped"]),
  attempts: z.number(),
  status: z.number().nullable().describe("The HTTP status of the last attempt."),
  error: z.string().nullable(),
  next_attempt_at: z.string().nullable(),
});

export const alertView = z.object({
  id: z.string(),
  when: z.enum(ALERT_KINDS),
  origin: z.string().describe("Of its address. The rest is often a secret, and is not shown again."),
  level: z.enum(LEVELS),
  level_now: z.enum(LEVELS).nullable().describe("Lowered to its owner's level today."),
  paused: z.boolean(),
  revision: z.string().describe("Changes with its address, level, limit or owner."),
  silenced: z.string().nullable().describe("Why it sends nothing at present."),
  owner: z.string().nullable(),
  limit: z.number().nullable(),
  zone: z.string().nullable(),
  view: z.string().nullable(),
  last_delivery: deliveryView.nullable(),
});

export const alertList = z.object({ alerts: z.array(alertView) });

export const deliveriesQuery = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.coerce.number("must be the next_cursor of the page before").optional(),
});

export const deliveryPage = z.object({
  deliveries: z.array(deliveryView).describe("The newest first."),
  next_cursor: z.string().nullable(),
});

export type NewAlert = z.infer<typeof newAlert>;
export type AlertChange = z.infer<typeof alertChange>;
export type AlertView = z.infer<typeof alertView>;
export type DeliveryView = z.infer<typeof deliveryView>;
export type DeliveryPage = z.infer<typeof deliveryPage>;
