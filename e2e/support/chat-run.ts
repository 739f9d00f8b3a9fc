import { secondsIn, step } from "./explorer";
import { event } from "./writer";

/** One turn of a chat. All that its end user never saw holds the word "backstage". */
export function chatTurn(question: string, answer: string, about: object = {}, at = 0) {
  const history = [
    { role: "system", content: "backstage rules" },
    { role: "user", content: "backstage history" },
    { role: "assistant", content: "backstage reply" },
  ];
  const input = { messages: [...history, { role: "user", content: question }] };
  const root = { runglass: { kind: "agent", name: "support" } };
  const call = { model: "gpt-4o-mini", input_tokens: 1000, output_tokens: 100 };
  return [
    event(
      "run_created",
      { agent: "support", runglass: { metadata: { note: "backstage" }, ...about } },
      undefined,
      secondsIn(at),
    ),
    event("step_started", { span_id: "root", ...root }, { input }, secondsIn(at)),
    step("tool_called", "look", "root", [at, at + 1], { tool: "lookup" }, { args: "backstage", result: "backstage" }),
    step("model_called", "draft", "root", [at + 1, at + 2], call, {
      request: input.messages,
      response: "backstage draft",
    }),
    step("span_recorded", "root", null, [at, at + 3], root, {
      output: { messages: [...input.messages, { role: "assistant", content: answer }] },
    }),
    event("run_completed", {}, undefined, secondsIn(at + 3)),
  ];
}
