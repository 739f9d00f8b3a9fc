// A message may hold a program's text beside what a person wrote or was told. Only its form can show that.

const THOUGHT = "think|thinking|thoughts?|reasoning|scratchpad|analysis|reflection";
const THOUGHT_TAG = new RegExp(`</?(?:${THOUGHT})>`, "i");
const LEADING_THOUGHT = new RegExp(`^\\s*<(${THOUGHT})>.*?(?:</\\1>\\s*|$)`, "is");
// A chat template may write the opening tag itself.
const BEGUN_THOUGHT = /^(?!.*<think>).*?<\/think>\s*/s;
const FENCE = /^```(?:json)?\n(.*)\n```$/s;
const RECORD = /^\[?\s*\{\s*["']/;

const PASTED = "context|documents?|docs|sources?|passages?|excerpts?|knowledge(?: base)?|search results|instructions";
const ASKED = "question|query|message|input";
const LABEL = (names: string): string =>
  `[#* \\t]{0,8}(?:\\w{1,12}(?:'s)? )?(?:${names})(?: \\d{1,3})?[* ]{0,4}(?::|\\r?\\n)`;
const TEMPLATE = new RegExp(
  [
    `<(?:\\w{1,12}[_-])?(?:${PASTED}|${ASKED})[ >]`,
    `(?:^|\\n)${LABEL(PASTED)}`,
    `\\n${LABEL(`${ASKED}|user`)}`,
    `(?:following|provided|given|retrieved)(?: \\w{1,12}){0,3} context\\b|\\bcontext (?:below|above|information)`,
  ].join("|"),
  "i",
);

/** Whether a user's message has the marks of a prompt that a program built around the question. */
export function isTemplate(text: string): boolean {
  return TEMPLATE.test(text);
}

/** Open models write their reasoning before the reply, and it quotes the system prompt. */
export function withoutThoughts(reply: string): string {
  return reply.replace(LEADING_THOUGHT, "").replace(BEGUN_THOUGHT, "");
}

export function hasThoughts(reply: string): boolean {
  return THOUGHT_TAG.test(reply);
}

/** The record that a reply spells, if it is structured output. Its other fields are for the program. */
export function recordIn(reply: string): string | null {
  const text = FENCE.exec(reply.trim())?.[1]?.trim() ?? reply.trim();
  return RECORD.test(text) ? text : null;
}
