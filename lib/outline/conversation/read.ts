import { asArray, asObject, asString, type Json } from "../../json/value";
import { documentOf } from "./documents";
import type { Conversation, DocumentPart, Message } from "./message";
import { instructionsOf, messagesOf } from "./messages";

/** Messages, or the whole body of a call to a provider. */
export function requestOf(request: Json | undefined): Message[] {
  const body = asObject(request);
  const turns = body.messages ?? body.input ?? body.contents ?? body.prompt;
  if (turns === undefined) return messagesOf(request, "user");
  const settings = { ...asObject(body.config), ...body };
  const system = body.system ?? body.instructions ?? settings.system_instruction ?? settings.systemInstruction;
  return [...instructionsOf(system), ...messagesOf(turns, "user")];
}

/** Messages, or the whole reply of a provider or of a LangChain model. */
export function turnsOfReply(response: Json | undefined): Message[] {
  const body = asObject(response);
  const choices = body.choices ?? body.candidates ?? body.generations;
  // Bedrock's Converse, Ollama and Google's ADK each wrap one message.
  const wrapped = [asObject(body.output).message, body.message, body.content].find((turn) => asObject(turn).role);
  if (choices === undefined) return messagesOf(wrapped ?? body.output ?? body.messages ?? response, "assistant");

  return asArray(choices)
    .flat()
    .flatMap((choice) => {
      const { message, content, text } = asObject(choice);
      return messagesOf(message ?? content ?? text, "assistant");
    });
}

/** A program's own record of a reply may have its words under `text`, beside a `type` or an `output` of any kind. */
export function responseOf(response: Json | undefined): Message[] {
  const messages = turnsOfReply(response);
  return messages.length > 0 ? messages : messagesOf(asString(asObject(response).text), "assistant");
}

/**
 * The messages in an event's payload, whichever source wrote it. Both lists are empty for a payload that is no
 * conversation, such as a tool's.
 */
export function conversationOf(payload: Json | undefined): Conversation {
  if (Array.isArray(payload)) return { request: messagesOf(payload, null), response: [] };

  const { request, response, partial_response: partial, instructions, prompt } = asObject(payload);
  return {
    request: [...instructionsOf(instructions), ...requestOf(request ?? prompt)],
    response: responseOf(typeof partial === "string" ? partial : response),
  };
}

/** The documents that a retriever's step found. */
export function documentsOf(payload: Json | undefined): DocumentPart[] {
  const { documents, output } = asObject(payload);
  // A bare list is taken only where its items say what they are, since any step may give a list.
  const bare = asArray(output).filter((item) => "page_content" in asObject(item) || "pageContent" in asObject(item));
  return asArray(documents ?? asObject(output).documents ?? bare).flatMap((item) => documentOf(item) ?? []);
}
