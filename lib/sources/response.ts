import type { Json } from "../json/value";
import type { Message, Part } from "../outline/conversation/message";
import { filled } from "./fields";

function storedPartOf(part: Part): Json {
  switch (part.type) {
    case "text":
      return { part_kind: "text", content: part.text };
    case "reasoning":
      return { part_kind: "thinking", content: part.text };
    case "tool_call":
      return { part_kind: "tool-call", tool_name: part.name, tool_call_id: part.id, args: part.args };
    case "tool_result":
      return {
        part_kind: "tool-return",
        tool_name: part.name,
        tool_call_id: part.id,
        content: part.result,
        is_error: part.isError,
      };
    case "media":
      return filled({
        part_kind: "media",
        media_type: part.mediaType,
        data: part.base64,
        url: part.url,
        filename: part.name,
      });
    case "document":
      return { part_kind: "document", content: part.text, title: part.title, metadata: part.metadata };
    case "other":
      return part.value;
  }
}

/** A model's reply in one of the two forms that `answerOf` reads: bare text, or PydanticAI's messages. */
export function storedResponseOf(messages: readonly Message[]): Json {
  const parts = messages.flatMap((message) => message.parts);
  if (parts.length === 1 && parts[0]?.type === "text") return parts[0].text;
  return messages.map((message) => ({ kind: "response", parts: message.parts.map(storedPartOf) }));
}
