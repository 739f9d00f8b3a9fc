import type { Json, JsonObject } from "../../json/value";

export type Role = "system" | "user" | "assistant" | "tool";

export interface TextPart {
  type: "text";
  text: string;
}

export interface ReasoningPart {
  type: "reasoning";
  text: string;
}

export interface ToolCallPart {
  type: "tool_call";
  id: string | null;
  name: string | null;
  args: Json;
}

export interface ToolResultPart {
  type: "tool_result";
  /** The id of the call that this answers. */
  id: string | null;
  name: string | null;
  result: Json;
  isError: boolean;
}

/** An image, a sound or a file. Every field is the client's word, so a page must not load `url` or trust the type. */
export interface MediaPart {
  type: "media";
  /** Such as `image/png`, or only `image` where the client says no more. */
  mediaType: string | null;
  base64: string | null;
  url: string | null;
  name: string | null;
}

export interface DocumentPart {
  type: "document";
  text: string;
  title: string | null;
  score: number | null;
  metadata: Readonly<JsonObject>;
}

/** A part of no known shape, kept so that it can still be shown. */
export interface OtherPart {
  type: "other";
  value: Json;
}

export type Part = TextPart | ReasoningPart | ToolCallPart | ToolResultPart | MediaPart | DocumentPart | OtherPart;

export interface Message {
  role: Role;
  parts: Part[];
}

export interface Conversation {
  request: Message[];
  response: Message[];
}

/** The text parts of some messages, joined as `answerOf` joins them. */
export function textOf(messages: readonly Message[]): string {
  return messages.flatMap(({ parts }) => parts.map((part) => (part.type === "text" ? part.text : ""))).join("");
}
