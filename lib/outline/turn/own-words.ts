// A message may hold a program's text beside what a person wrote or was told. Only its form can show that.

const THOUGHT = "think|thinking|thoughts?|reasoning|scratchpad|analysis|reflection";
// A tag alone between backticks is being talked about.
const QUOTED_TAG = new RegExp(`\`</?(?:${THOUGHT})>\``, "gi");
const THOUGHT_TAG = new RegExp(`</?(?:${THOUGHT})>`, "i");
const LEADING_THOUGHT = new RegExp(`^\\s*<(${THOUGHT})>.*?(?:</\\1>\\s*|$)`, "is");
// A chat template may write the opening tag itself.
const BEGUN_THOUGHT = /^(?!.*<think>).*?<\/think>(?!(?<=`<\/think>)`)\s*/s;
const FENCE = /^```(?:json)?\n(.*)\n```$/s;
const RECORD = /^\[?\s*\{\s*["']/;

const PASTED = "context|docs|passages?|excerpts?|knowledge(?: base)?|search results";
// People write these too, as in "Delivery instructions:" or "My question:".
const GIVEN = "documents?|sources|instructions";
const ASKED = "question|query|message|input";
const PROGRAMS = "retrieved|relevant|related|reference|source|system|internal|additional|supporting|policy|context";
const ASKERS = "user|customer|client|human|current|original|new|latest";
const LABEL = (names: string): string => `[#* \\t]{0,8}(?:${names})(?: \\d{1,3})?[* ]{0,4}(?::|\\r?\\n)`;
const TEMPLATE = new RegExp(
  [
    `<(?:\\w{1,12}[_-])?(?:${PASTED}|${GIVEN})[ >]`,
    // HTML never closes its `input` and `source`.
    `</(?:\\w{1,12}[_-])?(?:${ASKED}|source)>`,
    `(?:^|\\n)${LABEL(`(?:\\w{1,12}(?:'s)? )?(?:${PASTED})|(?:(?:${PROGRAMS}) )?(?:${GIVEN})`)}`,
    `\\n${LABEL(`question|assistant|(?:${ASKERS})(?:'s)? (?:${ASKED})`)}`,
    // An email or a log has these among its lines. A template sets them apart, or ends with the user's.
    `(?:^|\\n\\r?\\n)${LABEL("source")}`,
    `\\n\\r?\\n${LABEL(`${ASKED}|user`)}`,
    `\\n${LABEL("user|query")}[^\\n]*\\n?$`,
    `(?:following|provided|given|retrieved)(?: \\w{1,12}){0,3}(?<! more| some| enough) context\\b`,
    `\\bcontext (?:below|above|information)`,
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
  return THOUGHT_TAG.test(reply.replace(QUOTED_TAG, ""));
}

/** The record that a reply spells, if it is structured output. Its other fields are for the program. */
export function recordIn(reply: string): string | null {
  const fenced = FENCE.exec(reply.trim())?.[1];
  // Several blocks of code with prose between them are a reply.
  const text = (fenced === undefined || /\n```\n+\p{L}/u.test(fenced) ? reply : fenced).trim();
  return RECORD.test(text) ? text : null;
}
