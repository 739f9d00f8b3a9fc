import { asArray, asFinite, asObject, asString, type Json, type JsonObject } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import { tokensOf, type Tokens } from "../../../outline/tokens";
import type { Micros } from "../../fact";
import { filled, textIn, wordOf } from "../../fields";
import { reportedBy, type UsageSpelling } from "../../usage";
import { usableId } from "../ids";
import type { Fields } from "../item";
import { timeIfAny } from "../times";
import { CodexTools } from "./codex-tools";
import { textBlock, type Dialogue, type LoggedCall, type Unfinished } from "./dialogue";
import type { LogFormat, LogPreamble, LogOptions, LogReader } from "./log-format";
import { BROKE_OFF } from "./tool-errors";

const INJECTED =
  /^\s*(?:# AGENTS\.md|<(?:environment_context|turn_aborted|subagent_notification|user_instructions|user_shell_command|user_action|hook_prompt|skill)[ >])/;
// Codex puts these around each image of a prompt.
const IMAGE_TAG = /^<\/?image(?: [^\n]*)?>$/;
// Codex counts the tokens of a reply that the API ended early, and only then logs this error.
const INCOMPLETE = /\bIncomplete response returned\b/;
// A copied history is written at once, with the time of the copy.
const COPYING_MICROS = 1_000_000;

const USAGE: UsageSpelling = {
  input: ["input_tokens"],
  output: ["output_tokens"],
  cacheRead: ["cached_input_tokens"],
  cacheWrite: ["cache_write_input_tokens"],
  reasoning: ["reasoning_output_tokens"],
};

function usageIn(counts: Json | undefined): Tokens | undefined {
  const reported = reportedBy(USAGE, ([key = ""]) => asObject(counts)[key]);
  return tokensOf(reported, { cacheIsApart: false });
}

/** Milliseconds, from the front of a version 7 UUID. */
function madeAt(id: string | null): number | undefined {
  const [, high, low] = /^([\da-f]{8})-([\da-f]{4})-7/.exec(id ?? "") ?? [];
  return high === undefined ? undefined : parseInt(`${high}${low}`, 16);
}

function headOf({ type, payload, timestamp }: Fields): LogPreamble | undefined {
  const meta = asObject(payload);
  if (type !== "session_meta" || typeof meta.id !== "string") return undefined;
  const spawn = asObject(asObject(asObject(meta.source).subagent).thread_spawn);
  const idIn = (value: Json | undefined): string | undefined => (wordOf(value) ? usableId(value, "id") : undefined);
  const parent = idIn(spawn.parent_thread_id ?? meta.parent_thread_id);
  return {
    id: usableId(meta.id, "The session's id"),
    parent,
    agent: parent === undefined ? "codex" : (wordOf(spawn.agent_role) ?? "subagent"),
    cwd: asString(meta.cwd) ?? undefined,
    startedAt: timeIfAny(timestamp),
    forkOf: idIn(meta.forked_from_id),
    rank: 0,
  };
}

function historyKey({ type, payload }: Fields): string | undefined {
  const { type: event, turn_id: turn } = asObject(payload);
  return type === "turn_context" || event === "task_started" ? (asString(turn) ?? undefined) : undefined;
}

function blocksOf(item: Fields): JsonObject[] {
  const id = asString(item.call_id ?? item.id);
  switch (item.type) {
    case "message":
      return [textBlock(textIn(item.content))];
    case "reasoning": {
      const thinking = textIn([...asArray(item.summary), ...asArray(item.content)]);
      return thinking === "" ? [] : [{ type: "thinking", thinking }];
    }
    case "function_call":
      return [{ type: "tool_use", id, name: wordOf(item.name) ?? null, input: unwrapJson(item.arguments ?? null) }];
    case "custom_tool_call":
      return [{ type: "tool_use", id, name: wordOf(item.name) ?? null, input: item.input ?? null }];
    case "tool_search_call":
      return [{ type: "tool_use", id, name: "tool_search", input: item.arguments ?? null }];
    case "local_shell_call":
      return [{ type: "tool_use", id, name: "local_shell", input: item.action ?? null }];
    default:
      return [];
  }
}

class CodexReader implements LogReader {
  private readonly spawned = new Map<string, string>();
  private meta: Fields | undefined;
  private isCopying = false;
  private model: string | undefined;
  private serviceTier: string | undefined;
  /** A turn has started, and its prompt has not come. */
  private started: string | undefined;
  private marksTurns = false;
  private isMarkedTurn = false;
  private turnKey = "";
  private replies = 0;
  private hasResult = false;
  /** The turn's error may be logged by itself, with the turn's end, or both. */
  private hasFailed = false;
  private total: string | undefined;
  private hasUsageRecords = false;
  /** The key of a reply that has had no usage record. One of zeros also shows that the reply was whole. */
  private unrecorded: string | undefined;
  /** That key, once the `token_count` that ends each request has come. */
  private abandoned: string | undefined;
  private readonly tools: CodexTools;
  /** A review is asked for before its turn starts, and is done by a sub-agent. */
  private review: { prompt: string; at: Micros | undefined } | undefined;
  private isReviewTurn = false;
  private isCompactionTurn = false;

  constructor(
    private readonly dialogue: Dialogue,
    private readonly options: LogOptions,
  ) {
    this.tools = new CodexTools(dialogue);
  }

  callOf({ id }: LogPreamble): string | undefined {
    return this.spawned.get(id);
  }

  stopsIn(): Unfinished | undefined {
    const { dialogue } = this;
    // Where turns are marked, a message between two of them waits for no reply.
    if (!dialogue.isInTurn || (this.marksTurns && !this.isMarkedTurn)) return undefined;
    // A log that does not mark its turns may not count its last reply either.
    if (dialogue.mayHaveEnded && (!this.marksTurns || !this.isMidReply())) return undefined;
    return this.isMidReply() ? "reply" : "turn";
  }

  read(record: Fields): void {
    const { dialogue } = this;
    const payload = asObject(record.payload);
    dialogue.now = timeIfAny(record.timestamp) ?? dialogue.now;
    if (record.type === "session_meta") return this.readMeta(payload);
    this.isCopying &&= !this.beginsOwnPart(record);
    if (record.type === "turn_context") this.model = wordOf(payload.model) ?? this.model;
    else if (payload.type === "thread_settings_applied")
      this.serviceTier = wordOf(asObject(payload.thread_settings).service_tier);
    else if (record.type === "token_usage_record") this.readUsageRecord(payload);
    else if (payload.type === "token_count" && !this.hasUsageRecords) {
      const { last_token_usage: last, total_token_usage: total } = asObject(payload.info);
      this.count(last, total);
    } else if (this.isCopying) return;
    else if (payload.type === "token_count") this.abandoned = this.unrecorded;
    else if (asObject(record.metadata).compaction_output === true) this.readSummary();
    else if (record.type === "response_item") this.readItem(payload);
    else if (record.type === "event_msg") this.readEvent(payload);
    else if (record.type === "compacted") this.readCompacted(payload);
  }

  /** The call is kept without its words, which the mark has, so that they are not taken for an answer. */
  private readSummary(): void {
    if (!this.dialogue.isInTurn) {
      this.beginTurn();
      this.isCompactionTurn = true;
    }
    this.addToReply([]);
  }

  private readCompacted({ message }: Fields): void {
    const { dialogue } = this;
    if (!dialogue.hasReply) dialogue.endReply();
    dialogue.mark(`${dialogue.now}`, "compacted", textIn(message) || undefined);
    if (!this.isCompactionTurn) return;
    // Codex may compact before it logs the prompt of a turn.
    dialogue.endTurn();
    this.started = `${this.turnKey} compacted`;
  }

  private readMeta(meta: Fields): void {
    if (this.meta !== undefined) return;
    this.meta = meta;
    const isCopy = this.options.head.forkOf !== undefined && !meta.history_base;
    this.isCopying = isCopy || asFinite(meta.subagent_history_start_ordinal) !== null;
    const metadata = filled({ cwd: wordOf(meta.cwd), branch: wordOf(asObject(meta.git).branch) });
    this.dialogue.about.context = { metadata, release: wordOf(meta.cli_version) };
  }

  private beginsOwnPart(record: Fields): boolean {
    const { head, inherited } = this.options;
    const first = asFinite(this.meta?.subagent_history_start_ordinal);
    const ordinal = asFinite(record.ordinal);
    if (first !== null && ordinal !== null) return ordinal >= first;
    const turn = historyKey(record);
    if (turn !== undefined && inherited.size > 0) return !inherited.has(turn);
    // Without the parent's log, the ids and times have to tell.
    const [turnAt, forkAt] = [madeAt(turn ?? null), madeAt(head.id)];
    if (turnAt !== undefined && forkAt !== undefined) return turnAt >= forkAt;
    return (this.dialogue.now ?? 0) - (head.startedAt ?? 0) > COPYING_MICROS && inherited.size === 0;
  }

  private readUsageRecord({ usage, thread_token_usage: total }: Fields): void {
    this.hasUsageRecords = true;
    this.unrecorded = undefined;
    this.count(usage, total);
  }

  /** Counts repeat, so one is new only if the running total has moved. */
  private count(last: Json | undefined, total: Json | undefined): void {
    const [usage, sum, before] = [usageIn(last), usageIn(total), this.total];
    if (usage === undefined) return;
    this.total = sum && `${sum.input} ${sum.output}`;
    const isRepeat = before === undefined ? !this.dialogue.hasReply : this.total === before;
    if (this.isCopying || isRepeat || !(usage.input || usage.output)) return;
    this.dialogue.countReply(this.replyKey(), { ...this.call(), usage });
    this.replies++;
  }

  /** A usage record follows each whole reply at once. Older logs count one only after its tools have run. */
  private isMidReply(): boolean {
    return this.hasUsageRecords ? this.dialogue.hasReply : this.dialogue.isMidReply;
  }

  private call(): LoggedCall {
    return { model: this.model, provider: wordOf(this.meta?.model_provider), serviceTier: this.serviceTier };
  }

  private replyKey(): string {
    return `${this.turnKey} ${this.replies}`;
  }

  private beginTurn(prompt?: Json): void {
    this.turnKey = this.started ?? `${this.dialogue.now}`;
    this.dialogue.beginTurn(this.turnKey, prompt);
    this.isMarkedTurn = this.started !== undefined;
    this.started = undefined;
    this.isCompactionTurn = false;
    this.replies = 0;
  }

  private readEvent(event: Fields): void {
    const { dialogue } = this;
    if (event.type === "task_started") {
      this.marksTurns = true;
      dialogue.leaveTurn(this.stopsIn());
      this.hasFailed = false;
      this.started = asString(event.turn_id) ?? `${dialogue.now}`;
      const { review } = this;
      [this.review, this.isReviewTurn] = [undefined, review !== undefined];
      if (review !== undefined) dialogue.asOf(review.at, () => this.beginTurn(review.prompt));
    } else if (event.type === "task_complete" || event.type === "turn_aborted") {
      if (event.error && !this.hasFailed) this.fail(asObject(event.error));
      if (event.type === "turn_aborted" && dialogue.isInTurn) dialogue.interrupt(this.turnKey, this.isMidReply());
      dialogue.endTurn();
      this.replies++;
    } else if (event.type === "error") this.fail(event);
    else if (event.type === "sub_agent_activity") this.noteSpawn(event.agent_thread_id, event.event_id);
    else if (event.type === "item_completed") this.readCompleted(asObject(event.item));
  }

  private readCompleted(item: Fields): void {
    if (item.type === "SubAgentActivity") this.noteSpawn(item.agent_thread_id, item.id);
    else if (item.type === "EnteredReviewMode") {
      this.review = { prompt: `/review ${asString(item.user_facing_hint) ?? ""}`.trim(), at: this.dialogue.now };
      this.dialogue.seemsIdle = false;
    } else this.tools.noteItem(item);
  }

  private fail({ message, codex_error_info: info }: Fields): void {
    const { dialogue } = this;
    if (!dialogue.isInTurn) this.beginTurn();
    // Of an error that Codex does not know, the message is the API's whole reply.
    const reply = asObject(asObject(unwrapJson(message ?? null)).error);
    const failure = {
      error: asString(reply.message ?? message) ?? "The model call failed.",
      errorType: wordOf(reply.type ?? (info === "other" ? null : info)),
    };
    const isOfReply = this.isMidReply() || INCOMPLETE.test(failure.error);
    dialogue.failReply(`${this.replyKey()} ${dialogue.now}`, failure, this.call(), isOfReply);
    this.replies++;
    this.hasFailed = true;
  }

  private noteSpawn(child: Json | undefined, callId: Json | undefined): void {
    if (typeof child === "string" && typeof callId === "string" && !this.spawned.has(child))
      this.spawned.set(child, callId);
  }

  private readItem(item: Fields): void {
    const { dialogue } = this;
    const type = asString(item.type) ?? "";
    if (type === "message" && item.role !== "assistant") return this.readMessage(item);
    if (type === "agent_message") return this.readAgentMessage(item);
    if (type === "tool_search_output") return this.readResult({ ...item, output: item.tools ?? null });
    if (type.endsWith("_output")) return this.readResult(item);
    if (!/^(?:message|reasoning|\w+_call)$/.test(type)) return;

    if (!dialogue.isInTurn) this.beginTurn();
    if (this.isReviewTurn && type === "message") return dialogue.answerWith(textIn(item.content));
    this.addToReply(blocksOf(item));
    if (type !== "web_search_call") return;
    const key = `search ${this.replyKey()} ${dialogue.now} ${asString(item.id)}`;
    dialogue.callTool(key, "web_search", item.action, false);
    dialogue.endTool(key, undefined);
  }

  private addToReply(blocks: JsonObject[]): void {
    const { dialogue } = this;
    // One whose tools have run looks just like a whole reply from a provider that gave no counts.
    const brokeOff = this.abandoned === this.replyKey() && !this.hasResult;
    if ((brokeOff || this.hasResult) && dialogue.hasReply) this.replies++;
    if (brokeOff) dialogue.endReply({ error: BROKE_OFF });
    this.unrecorded = this.replyKey();
    this.abandoned = undefined;
    this.hasResult = false;
    dialogue.addToReply(this.replyKey(), blocks, this.call());
  }

  private readMessage({ role, content }: Fields): void {
    const given = typeof content === "string" ? [textBlock(content)] : asArray(content);
    const parts = given.filter((part) => !IMAGE_TAG.test(textIn([part])));
    const typed = role === "user" ? parts.filter((part) => !INJECTED.test(textIn([part]))) : [];
    const injected = parts.filter((part) => !typed.includes(part));
    if (injected.length > 0) this.dialogue.tell("system", injected);
    if (typed.length === 0) return;
    // Older logs do not say where turns start and end.
    const isMidTurn = this.dialogue.isInTurn && !/^\d+$/.test(this.turnKey);
    if (isMidTurn) this.dialogue.tell("user", typed);
    else this.beginTurn(typed);
  }

  /** From another agent. For a sub-agent it is the prompt. */
  private readAgentMessage({ content }: Fields): void {
    const text = textIn(content);
    const isPrompt = this.options.head.parent !== undefined && !this.dialogue.isInTurn;
    if (text !== "") this.readMessage({ role: isPrompt ? "user" : "system", content: text });
  }

  private readResult({ call_id: callId, output }: Fields): void {
    const wrapped = asObject(typeof output === "string" ? unwrapJson(output) : output);
    this.noteSpawn(wrapped.agent_id, callId);
    this.tools.end(asString(callId) ?? "", output, wrapped);
    this.hasResult = true;
  }
}

export const codex: LogFormat = {
  source: "codex",
  spawners: ["spawn_agent"],
  headOf,
  historyKey,
  open: (dialogue, options) => new CodexReader(dialogue, options),
};
