import * as z from "zod";
import { GAPS } from "../../outline/tree/spoken";

const turn = z.object({
  role: z.enum(["user", "assistant"]),
  text: z.string().nullable(),
  missing: z.enum(GAPS).optional().describe("Why text is null."),
  may_be_draft: z
    .literal(true)
    .optional()
    .describe(
      "Its graph may have stopped at a static breakpoint. Only a link made with `no_breakpoints` has its text.",
    ),
});

export const conversation = z.object({
  turns: z.array(turn),
  state: z
    .enum(["not_begun", "working", "waiting", "stalled", "ended"])
    .describe("`waiting`: the agent has paused for a decision. `stalled`: it has gone silent."),
  truncated: z.boolean().describe("The conversation is too long to send whole, so some earlier turns are left out."),
  may_lack_turns: z.boolean().describe("Something is left out that could not be told from a turn."),
  may_have_drafts: z
    .boolean()
    .optional()
    .describe("A reply, or one still to come, may need `no_breakpoints` to reach a link. A link does not get this."),
  left_out: z
    .array(z.object({ run: z.string(), agent: z.string().nullable() }))
    .optional()
    .describe("What was not taken for a turn, such as a title writer's run. A link does not get this."),
});

export type ConversationView = z.infer<typeof conversation>;
