import { asArray, asObject, isObject, type Json } from "../../../json/value";
import { textIn, wordOf } from "../../fields";
import type { Integration } from "./integration";

/** `env` replaces the whole environment, so programs pass on their own, with secrets that no rule could recognise. */
function withoutEnvironment(input: Json | undefined): Json | undefined {
  const options = asObject(asObject(input).options);
  if (!isObject(options.env)) return input;
  return { ...asObject(input), options: { ...options, env: Object.keys(options.env) } };
}

/** `wrapClaudeAgentSDK`. */
export const readClaudeAgentSdk: Integration = ({ kind, model, input, output }) => {
  if (kind !== "model") return { input: withoutEnvironment(input) };
  const reply = asObject(asArray(asObject(output).messages).at(-1));
  if (model !== "<synthetic>") return { finishReason: wordOf(reply.stop_reason) };
  // Claude Code writes such a reply itself, in place of one that did not come.
  const text = textIn(reply.content);
  const uncalled = { model: undefined, usage: undefined };
  return text.startsWith("API Error") ? { ...uncalled, output: undefined, error: text } : uncalled;
};
