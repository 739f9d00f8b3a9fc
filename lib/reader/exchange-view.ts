import * as z from "zod";
import { CAVEATS } from "../outline/caveats";
import { ORIGINS } from "../outline/tree/answer";

const origin = z.enum(ORIGINS).nullable().optional();

const saidPart = z.union([
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({
    type: z.literal("media"),
    mediaType: z.string().nullable(),
    base64: z.string().nullable(),
    url: z.string().nullable(),
    name: z.string().nullable(),
  }),
]);

/** How an exchange came out, at bodies. A run has the same keys for its last one. */
export const outcomeView = z.object({
  answer: z.string().nullable().optional(),
  answer_from: origin.describe(
    "`model_call` or `tool_call` where the run reported no output, so the user may have got another.",
  ),
  draft: z
    .string()
    .optional()
    .describe("In place of an answer, the model's last words, where the client did not report that they were given."),
  caveat: z
    .enum(CAVEATS)
    .optional()
    .describe(
      "Nothing suggests it, but its client would report a static breakpoint, or a guardrail that threw, alike.",
    ),
  returned_after: z
    .array(z.string())
    .optional()
    .describe("The last nodes of a graph that paused at a static breakpoint, or may have."),
  paused: z.boolean().optional().describe("It stopped for a decision, whether or not that has come since."),
  question: z.string().nullable().optional().describe("What it stopped to ask."),
  decision: z.string().nullable().optional().describe("What it was resumed with."),
});

export const exchangeView = outcomeView.extend({
  root: z.string().nullable().describe("The id of its root step, where it has one."),
  model_calls: z.number(),
  tool_calls: z.number(),
  input: z.array(z.array(saidPart)).optional().describe("The user's new messages, without the history before them."),
  input_from: origin,
  resumed: z.boolean().optional(),
  error: z.string().nullable().optional(),
});

export const runExchanges = z.object({
  exchanges: z.array(exchangeView).describe("One for each time that the agent was asked, in order."),
  truncated: z.boolean().describe("The run is too long to read whole, so some before the last are left out."),
});

export type OutcomeView = z.infer<typeof outcomeView>;
export type ExchangeView = z.infer<typeof exchangeView>;
export type RunExchanges = z.infer<typeof runExchanges>;
