// What a state's key holds, as far as its name says.

/** Keys that are about a reply, or came before it. */
const REMARK =
  /feedback|critiq|grade|score|reason|explanation|summary|title|draft|raw|initial|original|question|query|context|source|status|^(?:previous|tool|api)_/;
/** What a program keeps about a conversation. The last word decides, since `agent_reply` is no agent. */
const BOOKKEEPING =
  /(?:^|_)(?:id|at|time|timestamp|date|name|type|language|locale|intent|topic|category|sentiment|confidence|logs?|notes?|memory|profile|metadata|follow_?up)$/;
/** A reply, or what a guardrail makes of one. */
const REPLY = /(?:^|_)(?:final|answer|response|reply|messages|output|refusal|moderated|filtered|redacted|sanitized)$/;
/** These may hold what the user is told, or only a code such as "ok". */
const TEXT = /(?:^|_)(?:message|text|content|result|error|fallback)$/;

function snakeCase(key: string): string {
  return key.replace(/(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase();
}

export function isBookkeepingKey(key: string): boolean {
  return BOOKKEEPING.test(snakeCase(key));
}

export function isRemarkKey(key: string): boolean {
  return REMARK.test(snakeCase(key)) || isBookkeepingKey(key);
}

export function isTextKey(key: string): boolean {
  return TEXT.test(snakeCase(key));
}

export function isReplyKey(key: string): boolean {
  return REPLY.test(snakeCase(key));
}
