import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { CallbackManagerForLLMRun } from "@langchain/core/callbacks/manager";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessageChunk, type BaseMessage } from "@langchain/core/messages";
import { ChatGenerationChunk, type ChatResult } from "@langchain/core/outputs";
import { SCENES } from "./script";

const FIRST_WORD_MS = 500;
const WORD_MS = 70;
const UNSCRIPTED =
  "I am a scripted stand-in, and this question is not in my script. Set OPENAI_API_KEY to ask a real model.";

function wordsIn(text: string): string[] {
  return text.match(/\s*\S+/g) ?? [];
}

/** No language model: it recites `SCENES`, and counts a word as a token. */
export class ScriptedModel extends BaseChatModel {
  constructor() {
    super({});
  }

  _llmType(): string {
    return "scripted";
  }

  override invocationParams(): object {
    return { model: "scripted-model" };
  }

  override bindTools(): this {
    return this;
  }

  override async *_streamResponseChunks(
    messages: BaseMessage[],
    { signal }: this["ParsedCallOptions"],
    run?: CallbackManagerForLLMRun,
  ): AsyncGenerator<ChatGenerationChunk> {
    const scene = SCENES.find(({ question }) => messages.some(({ text }) => text === question));
    const call = messages.at(-1)?.type === "tool" ? undefined : scene?.call;
    const words = wordsIn(call ? "Let me check that for you." : (scene?.answer ?? UNSCRIPTED));

    await sleep(FIRST_WORD_MS, null, { signal });
    for (const text of words) {
      yield new ChatGenerationChunk({ text, message: new AIMessageChunk(text) });
      await run?.handleLLMNewToken(text);
      await sleep(WORD_MS, null, { signal });
    }
    const input = messages.flatMap(({ text }) => wordsIn(text)).length;
    const message = new AIMessageChunk({
      content: "",
      tool_call_chunks: call ? [{ name: call.name, args: JSON.stringify(call.args), id: randomUUID(), index: 0 }] : [],
      usage_metadata: { input_tokens: input, output_tokens: words.length, total_tokens: input + words.length },
    });
    yield new ChatGenerationChunk({ text: "", message });
  }

  async _generate(
    messages: BaseMessage[],
    options: this["ParsedCallOptions"],
    run?: CallbackManagerForLLMRun,
  ): Promise<ChatResult> {
    let whole: ChatGenerationChunk | undefined;
    for await (const chunk of this._streamResponseChunks(messages, options, run)) whole = whole?.concat(chunk) ?? chunk;
    return { generations: whole === undefined ? [] : [whole] };
  }
}
