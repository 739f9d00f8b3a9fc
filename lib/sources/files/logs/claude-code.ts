import { tryParseJson } from "../../../json/parse";
import { stringifyJson } from "../../../json/stringify";
import { asArray, asFinite, asObject, asString, isObject, type Json, type JsonObject } from "../../../json/value";
import type { Tokens } from "../../../outline/tokens";
import type { Micros } from "../../fact";
import { filled, textIn, wordOf } from "../../fields";
import { usageOf } from "../../usage";
import { digestOf, usableId } from "../ids";
import type { Fields, ReadBeside } from "../item";
import { timeIfAny } from "../times";
import { ReportedTotals } from "./claude-code-totals";
import { textBlock, type Dialogue, type LoggedFailure, type Unfinished } from "./dialogue";
import type { LogFormat, LogPreamble, LogOptions, LogReader } from "./log-format";
import { errorOfResult, NO_RESULT, STOPPED_BY_HOOK, STOPPED_BY_USER } from "./tool-errors";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const SPAWNERS = ["Agent", "Task"];
// Not an agent: a record of requests that Claude Code makes for itself, as for a compaction.
const OWN_CALLS = "model-calls";
const NOTICE = "<task-notification>";
const NO_TOKENS: Tokens = { input: 0, output: 0 };
const LOST_CALL = "[Tool call interrupted: the session ended";
const STOPPED_CALL = /^\[Tool call (?:did not complete|not completed|not run|refused|skipped|stopped)\b/;
const OUT_OF_TURNS = { error: "The agent reached its limit of turns.", errorType: "max_turns_reached" };
const SPILLED = /^\s*<persisted-output>[^]{0,500}?[/\\]tool-results[/\\]([\w.-]+)/;

const tagIn = (text: string, tag: string): string | undefined => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0];

/** A line that is no part of the conversation. A session that was opened and left has no others. */
export function isBookkeeping({ type, sessionId, leafUuid, messageId }: Fields): boolean {
  return typeof type === "string" && (sessionId ?? leafUuid ?? messageId) !== undefined;
}

function headOf(record: Fields, name: string, readBeside: ReadBeside): LogPreamble | undefined {
  const { type, sessionId, uuid, agentId, cwd, timestamp, message } = record;
  if (typeof type !== "string" || typeof sessionId !== "string" || typeof uuid !== "string") return undefined;
  if (!("parentUuid" in record)) return undefined;
  const session = usableId(sessionId, "sessionId");
  const common = { cwd: asString(cwd) ?? undefined, startedAt: timeIfAny(timestamp), rank: 0 };
  if (record.isSidechain === true && (typeof agentId === "string" || name.startsWith("agent-"))) {
    const meta = asObject(tryParseJson(new TextDecoder().decode(readBeside(`${name}.meta.json`))));
    const link = { callId: asString(meta.toolUseId) ?? undefined, prompt: textIn(asObject(message).content) };
    const id = asString(agentId) ?? name.slice("agent-".length);
    return { ...common, ...link, id, parent: session, agent: wordOf(meta.agentType) ?? "subagent" };
  }
  // The first lines of a resumed session carry the old one's id. A file that was renamed has only theirs.
  const id = UUID.test(name) ? name : session;
  const forkOf = id === session ? undefined : session;
  const rank = record.sessionKind === "bg" ? 2 : Number(forkOf !== undefined);
  return { ...common, id, agent: "claude-code", forkOf, lineage: uuid, rank };
}

/** `/branch` marks every line that it copies, and `--fork-session` only the replies. */
function originOf({ type, message, sessionId, forkedFrom, requestSessionId }: Fields): string | null | undefined {
  const origin = wordOf(asObject(forkedFrom).sessionId ?? requestSessionId);
  if (origin !== undefined && origin !== sessionId) return usableId(origin, "sessionId");
  return type === "assistant" && asObject(message).model !== "<synthetic>" ? null : undefined;
}

function hasOldId({ sessionId }: Fields, head: LogPreamble): boolean {
  return head.forkOf !== undefined && (sessionId ?? head.id) !== head.id;
}

/** A side question replays its parent's lines under new uuids, and a fork keeps them. */
function historyKey(record: Fields, head: LogPreamble): string | undefined {
  if (hasOldId(record, head)) return undefined;
  const { type, message, timestamp } = record;
  const { id, content = null } = asObject(message);
  if (type === "assistant") return asString(id) ?? undefined;
  return digestOf(asString(timestamp) ?? "", stringifyJson([type ?? null, content]));
}

/** A signature means nothing to a reader, and thinking may be withheld. */
function blocksOf(content: Json | undefined): JsonObject[] {
  if (typeof content === "string") return [textBlock(content)];
  return asArray(content).flatMap((value) => {
    const { signature: _, ...block } = asObject(value);
    return block.type === undefined || block.type === "redacted_thinking" || block.thinking === "" ? [] : [block];
  });
}

class ClaudeCodeReader implements LogReader {
  hasExited = false;
  private readonly seen = new Set<string>();
  private readonly spawned = { byAgent: new Map<string, string>(), byPrompt: new Map<string, string>() };
  private readonly returned = new Map<Json | undefined, { at: Micros; isOutOfTurns: boolean }[]>();
  private readonly endedReplies = new Set<string>();
  private reply: { id: string; blocks: Set<string>; usage?: Tokens; stop?: string } | undefined;
  private model: string | undefined;
  /** A slash command begins a turn only if the model is called for it. */
  private command: (() => void) | undefined;
  /** The summary follows the mark. */
  private compaction: string | undefined;
  private readonly totals = new ReportedTotals();
  /** The time of the last line that a fork copied. */
  private copiedUntil = 0;
  private hasUnlogged = false;
  /** Whether its replies end with a reason. Some versions log none, or only at times. Undefined before the second. */
  private logsStops: boolean | undefined;

  constructor(
    private readonly dialogue: Dialogue,
    private readonly options: LogOptions,
  ) {}

  callOf({ id, callId, prompt }: LogPreamble): string | undefined {
    return callId ?? this.spawned.byAgent.get(id) ?? this.spawned.byPrompt.get(prompt ?? "");
  }

  hasReturned({ id }: LogPreamble): boolean {
    return this.returned.has(id);
  }

  failureOf({ id }: LogPreamble, since = 0, until = Infinity): LoggedFailure | undefined {
    return this.returned.get(id)?.find(({ at }) => at >= since && at <= until)?.isOutOfTurns ? OUT_OF_TURNS : undefined;
  }

  stopsIn(): Unfinished | undefined {
    const { dialogue } = this;
    if (!dialogue.isInTurn || dialogue.isStopped) return undefined;
    if (dialogue.mayHaveEnded) return dialogue.isMidReply && this.logsStops ? "reply" : undefined;
    return dialogue.isMidReply ? "reply" : "turn";
  }

  checkTotal(subagents: readonly Dialogue[], isQuiet: boolean): void {
    if (isQuiet || this.dialogue.seemsIdle) this.totals.compareWith(this.dialogue.inputTokens);
    const isAwaited = (id: string): boolean => !subagents.some(({ speaker }) => speaker.scope === id);
    if (subagents.some(({ hasUncounted }) => hasUncounted)) return;
    if (!isQuiet && [...this.spawned.byAgent.keys()].some(isAwaited)) return;
    if (this.totals.excess > subagents.reduce((sum, { inputTokens }) => sum + inputTokens, 0)) this.noteUnlogged();
  }

  read(record: Fields): void {
    const { dialogue } = this;
    if (record.type === "cost-state") return this.readTotal(record);
    if (record.type === "ai-title") return this.readTitle(record);
    if (record.type === "assistant" && (originOf(record) || this.isCopy(record)))
      this.copiedUntil = Math.max(this.copiedUntil, timeIfAny(record.timestamp) ?? 0);
    const uuid = asString(record.uuid);
    if (uuid === null || record.agentId === OWN_CALLS || this.seen.has(uuid) || this.isCopy(record)) return;
    this.seen.add(uuid);
    this.hasExited = false;
    if (this.compaction !== undefined) {
      const summary = record.isCompactSummary === true ? textIn(asObject(record.message).content) : undefined;
      dialogue.mark(this.compaction, "compacted", summary);
      this.compaction = undefined;
    }
    dialogue.now = timeIfAny(record.timestamp) ?? dialogue.now;
    const metadata = filled({ cwd: wordOf(record.cwd), branch: wordOf(record.gitBranch) });
    dialogue.about.context = { metadata, release: wordOf(record.version) };

    const { type, prompt } = asObject(record.attachment);
    if (record.type === "assistant") this.readReply(record, uuid);
    else if (record.type === "user") this.readUser(record, uuid);
    else if (record.type === "progress") this.noteSpawn(asObject(record.data).agentId, record.parentToolUseID);
    else if (type === "queued_command" && prompt) this.readQueued(prompt);
    else if (type === OUT_OF_TURNS.errorType) dialogue.endTurn(OUT_OF_TURNS);
    else if (type === "hook_stopped_continuation" || asObject(record.promptSubmitEnding).promptKept === true)
      dialogue.stopTurn({ error: STOPPED_BY_HOOK });
    else if (record.subtype === "turn_duration") dialogue.endTurn();
    else if (record.subtype === "compact_boundary") this.readBoundary(record, uuid);
  }

  /** Words or a notice that came while the agent worked. */
  private readQueued(prompt: Json): void {
    const text = textIn(prompt).trimStart();
    if (text.startsWith(NOTICE)) this.readNotice(text);
    this.dialogue.tell(text.startsWith("<") ? "system" : "user", prompt);
  }

  private readNotice(text: string): void {
    this.noteReturn(tagIn(text, "task-id"), /" stopped at its \d+-turn limit/.test(tagIn(text, "summary") ?? ""));
  }

  private noteReturn(agentId: Json | undefined, isOutOfTurns: boolean): void {
    this.returned.set(agentId, [...(this.returned.get(agentId) ?? []), { at: this.dialogue.now ?? 0, isOutOfTurns }]);
  }

  /** It is written on exit. After a call without tokens, a total that is higher than the log proves no other. */
  private readTotal(record: Fields): void {
    this.hasExited = true;
    if (!this.dialogue.hasUncounted) this.totals.read(record, this.copiedUntil);
  }

  /** A model wrote the title. The line is repeated as the log grows, and in a fork. */
  private readTitle(record: Fields): void {
    if (!this.dialogue.hasUncounted && !this.isCopy(record)) this.noteUnlogged();
  }

  private noteUnlogged(): void {
    if (this.hasUnlogged) return;
    const call = { name: "Calls that the log leaves out", provider: "anthropic" };
    this.hasUnlogged = this.dialogue.noteUntimed("unlogged", call);
  }

  private isCopy(record: Fields): boolean {
    const { head, inherited } = this.options;
    return hasOldId(record, head) || (inherited.size > 0 && inherited.has(historyKey(record, head) ?? ""));
  }

  private noteSpawn(agentId: Json | undefined, callId: Json | undefined): void {
    if (typeof agentId !== "string" || typeof callId !== "string" || this.spawned.byAgent.has(agentId)) return;
    this.spawned.byAgent.set(agentId, callId);
  }

  private leaveTurn(): void {
    const stop = this.stopsIn();
    if (stop !== undefined) this.dialogue.leaveTurn(stop);
  }

  private beginCommand(): void {
    this.command?.();
    this.command = undefined;
  }

  private readBoundary({ compactMetadata }: Fields, uuid: string): void {
    const ms = asFinite(asObject(compactMetadata).durationMs);
    const lasted = ms === null ? undefined : Math.round(Math.max(0, ms) * 1000);
    this.dialogue.noteUncounted(uuid, { model: this.model, provider: "anthropic" }, lasted);
    this.compaction = uuid;
  }

  private readReply(record: Fields, uuid: string): void {
    const { dialogue } = this;
    const message = asObject(record.message);
    const id = asString(message.id) ?? uuid;
    const isLocal = message.model === "<synthetic>";
    // On resuming, Claude Code itself answers whatever was left without a reply.
    if (isLocal && record.isApiErrorMessage !== true) return this.leaveTurn();
    this.beginCommand();
    if (isLocal) {
      const error = textIn(message.content) || "The model call failed.";
      return dialogue.failReply(uuid, { error, errorType: wordOf(record.apiErrorType) });
    }
    if (this.reply !== undefined && (this.reply.id !== id || !dialogue.hasReply)) {
      this.endedReplies.add(this.reply.id);
      this.logsStops = this.logsStops !== false && this.reply.stop !== undefined;
      this.reply = undefined;
    }
    const reply = (this.reply ??= { id, blocks: new Set() });
    const isNew = (block: JsonObject): boolean => reply.blocks.size < reply.blocks.add(stringifyJson(block)).size;
    const blocks = blocksOf(message.content).filter(isNew);
    for (const { name, id: callId, input } of blocks) {
      const prompt = asString(asObject(input).prompt);
      if (SPAWNERS.includes(asString(name) ?? "") && prompt) this.spawned.byPrompt.set(prompt, asString(callId) ?? "");
    }

    const model = (this.model = wordOf(message.model));
    // A copied reply whose own log is not here is shown, but was paid for there.
    const usage = originOf(record) ? NO_TOKENS : usageOf(message.usage, model);
    if ((usage?.output ?? -1) > (reply.usage?.output ?? -1)) reply.usage = usage;
    const { speed, service_tier: tier } = asObject(message.usage);
    const serviceTier = speed === "fast" ? speed : wordOf(tier);
    const call = { model, provider: "anthropic", serviceTier, finishReason: wordOf(message.stop_reason) };
    // A piece that comes after a later reply has begun was counted with the pieces before it.
    if (this.endedReplies.has(id)) dialogue.addToReply(uuid, blocks, { ...call, usage: NO_TOKENS });
    else dialogue.addToReply(id, blocks, { ...call, usage: reply.usage });
    reply.stop = call.finishReason;
    // A typed result is given by calling a tool, and no reply follows that.
    dialogue.mayHaveEnded ||= reply.stop === "end_turn" || blocks.some(({ name }) => name === "StructuredOutput");
    dialogue.seemsIdle = message.stop_reason === "end_turn" && textIn(blocks) !== "";
  }

  private readResult(block: Fields, record: Fields): void {
    const { tool_use_id: callId, is_error: isError } = block;
    const { agentId, status, structuredPatch, turnLimit } = asObject(record.toolUseResult);
    if (status === "completed") this.noteReturn(agentId, isObject(turnLimit));
    this.noteSpawn(agentId, callId);
    const spilled = SPILLED.exec(textIn(block.content))?.[1];
    const { head, readBeside } = this.options;
    const whole = spilled && readBeside(`${head.parent === undefined ? head.id : ".."}/tool-results/${spilled}`);
    const content = whole ? whole.toString() : block.content;
    const text = isError === true ? textIn(content) : undefined;
    if (text?.startsWith(LOST_CALL)) return this.dialogue.loseTool(asString(callId) ?? "", content);
    const failure = text === undefined ? undefined : STOPPED_CALL.test(text) ? NO_RESULT : errorOfResult(text);
    const error = record.toolUseResult === "User rejected tool use" ? STOPPED_BY_USER : failure;
    this.dialogue.endTool(asString(callId) ?? "", content, { error, rest: filled({ hunks: structuredPatch }) });
  }

  private readUser(record: Fields, uuid: string): void {
    const { dialogue } = this;
    this.totals.compareWith(dialogue.inputTokens);
    const blocks = blocksOf(asObject(record.message).content);
    const results = blocks.filter(({ type }) => type === "tool_result");
    for (const block of results) this.readResult(block, record);

    const said = blocks.filter(({ type }) => type !== "tool_result");
    if (said.length === 0 || record.isCompactSummary === true) return;
    // An editor or the program itself may put a note in front of what was typed.
    const typed = said.filter(({ text }) => !/^\s*<(?:system-reminder|ide_\w+)>/.test(asString(text) ?? ""));
    const text = textIn(typed).trimStart();
    if (text.startsWith("[Request interrupted")) {
      this.beginCommand();
      dialogue.interrupt(uuid);
    } else if (/^<(?:local-command-|bash-(?:input|stdout|stderr)>)/.test(text)) {
      this.command = undefined;
      if (text.startsWith("<bash-")) dialogue.tell("system", said);
    } else if (/^<command-(?:name|message)>/.test(text)) {
      const [at, line] = [dialogue.now, `${tagIn(text, "command-name") ?? ""} ${tagIn(text, "command-args") ?? ""}`];
      this.command = () => dialogue.asOf(at, () => dialogue.beginTurn(uuid, line.trim()));
    } else if ((record.isMeta === true && !dialogue.wasGivenUp) || typed.length === 0 || results.length > 0) {
      dialogue.tell("system", said);
    } else if (text.startsWith(NOTICE)) {
      this.readNotice(text);
      if (dialogue.seemsIdle) {
        dialogue.beginTurn(uuid);
        // Nobody has asked for anything, so nothing is left undone if no reply follows.
        dialogue.mayHaveEnded = true;
      }
      dialogue.tell("system", said);
    } else {
      this.command = undefined;
      // A prompt straight after a tool's result proves no kill: it may have been typed while the agent worked.
      if (dialogue.isMidReply || dialogue.waitingFor.length > 0) this.leaveTurn();
      dialogue.beginTurn(uuid, typed);
    }
  }
}

export const claudeCode: LogFormat = {
  source: "claude-code",
  spawners: SPAWNERS,
  headOf,
  originOf,
  historyKey,
  open: (dialogue, options) => new ClaudeCodeReader(dialogue, options),
};
