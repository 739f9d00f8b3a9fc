import type { Convention } from "./convention";

/** Spring AI's own spans. Those of its model calls follow the GenAI conventions. */
export const readSpringAi: Convention = ({ attributes }) => {
  switch (attributes.word("spring.ai.kind")) {
    case undefined:
      return undefined;
    case "tool_call":
      return {
        kind: "tool",
        tool: attributes.word("spring.ai.tool.definition.name"),
        input: attributes.json("spring.ai.tool.call.arguments"),
        output: attributes.json("spring.ai.tool.call.result"),
      };
    case "chat_client":
      return { kind: "agent", input: attributes.take("spring.ai.chat.client.user.text") };
    case "vector_store":
      if (attributes.get("db.operation.name") !== "query") return { kind: "chain" };
      return { kind: "retriever", input: attributes.take("db.vector.query.content") };
    default:
      return { kind: "chain" };
  }
};
