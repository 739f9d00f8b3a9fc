// What the logs of agents share: turns, replies that come in pieces, and tool calls that wait for their results.
import { LEFT_UNFINISHED } from "../../../evidence/error";
import { asString, type Json, type JsonObject } from "../../../json/value";
import { MARK_NAMES, type Mark } from "../../../outline/coding/marks";
import type { Context, Details, Micros, SourceStep } from "../../fact";
import { filled, textIn } from "../../fields";
import { digestOf } from "../ids";
import type { StepItem } from "../item";
import { CUT_OFF, NO_RESULT, STOPPED_BY_USER } from "./tool-errors";
import { aimOf, outputOfResult } from "./tool-step";

export type LoggedCall = Pick<Details, "model" | "provider" | "usage" | "cost" | "serviceTier" | "finishReason">;

/** What a log stops in the middle of. */
export type Unfinished = "reply" | "turn";

export type LoggedFailure = Pick<SourceStep, "error" | "errorType">;

type ToolEnd = Pick<SourceStep, "error" | "rest" | "endedAt">;

interface Turn {
  step: SourceStep;
  /** Its last words so far. */
  answer?: string;
  /** How it came out, unless the model is called again. */
  failure?: LoggedFailure;
}

interface Reply {
  key: string;
  step: SourceStep;
  content: JsonObject[];
  /** It has its tokens, and is held only in case the next line says that it was incomplete. */
  isCounted?: boolean;
}

export interface Speaker {
  runId: string;
  /** Tells this dialogue's ids from those of others in the run. */
  scope: string;
  agent: string;
  /** For a sub-agent, the step that its turns go under. */
  parentId?: string;
  /** For a sub-agent, what only its caller's log says of the turn that was last active at `since`. */
  reportedFailure?: (since?: Micros, until?: Micros) => LoggedFailure | undefined;
}

export const textBlock = (text: string): JsonObject => ({ type: "text", text });

const callsTool = ({ content }: Reply): boolean => content.some(({ type }) => type === "tool_use");

/** Turns one agent's log into steps, as its lines are read. The same lines always give the same steps. */
export class Dialogue {
  /** Said on each turn of the main agent. */
  about: { context?: Context; parentRun?: string } = {};
  /** The time of the line that is being read. */
  now: Micros | undefined;
  /** The agent has said its last words, as far as can be told before the next line. */
  seemsIdle = false;
  /** Whether a call without tokens has made the cost a lower bound. */
  hasUncounted = false;
  /** What the turn did last can be its end, as a reply that calls no tool can. */
  mayHaveEnded = false;
  private endedInput = 0;
  private readonly items: StepItem[] = [];
  private readonly turns: { id: string; at: Micros | undefined }[] = [];
  private readonly tools = new Map<string, SourceStep>();
  private readonly called = new Set<string>();
  private turn: Turn | undefined;
  private reply: Reply | undefined;
  /** What the model is given at its next call, beyond the history. */
  private unsent: JsonObject[] = [];
  private activeAt: Micros | undefined;

  constructor(
    readonly speaker: Speaker,
    private readonly timesTools = true,
  ) {}

  get isInTurn(): boolean {
    return this.turn !== undefined;
  }

  get isStopped(): boolean {
    return this.turn?.failure !== undefined;
  }

  /** Its caller has been told by now that this turn failed, so whatever follows is another. */
  get wasGivenUp(): boolean {
    return this.speaker.reportedFailure?.(this.activeAt, this.now) !== undefined;
  }

  get hasReply(): boolean {
    return this.reply !== undefined && !this.reply.isCounted;
  }

  /** A reply has begun, and nothing shows that it came to its end. */
  get isMidReply(): boolean {
    const { reply } = this;
    return reply !== undefined && !reply.isCounted && reply.step.finishReason === undefined && !callsTool(reply);
  }

  /** The input tokens of all its calls so far. */
  get inputTokens(): number {
    return this.endedInput + (this.reply?.step.usage?.input ?? 0);
  }

  /** The names of the tools that have been called and have not answered. */
  get waitingFor(): (string | undefined)[] {
    return Array.from(this.tools.values(), ({ tool }) => tool);
  }

  hasCalled(key: string): boolean {
    return this.called.has(key);
  }

  idOf(kind: "turn" | "reply" | "tool" | "mark", key: string): string {
    return digestOf(this.speaker.scope, kind, key);
  }

  /** The turn that had last begun at a time, or else the first. */
  turnAt(time: Micros | undefined): string | undefined {
    return (this.turns.findLast(({ at = 0 }) => at <= (time ?? Infinity)) ?? this.turns[0])?.id;
  }

  /** For what only a later line shows to have happened. */
  asOf(time: Micros | undefined, act: () => void): void {
    const { now } = this;
    this.now = time;
    act();
    this.now = now;
  }

  /** `prompt` is absent where the agent goes on by itself, as after a notice. */
  beginTurn(key: string, prompt?: Json): Turn {
    this.endTurn();
    const { agent, parentId } = this.speaker;
    const input = prompt === undefined ? undefined : [{ role: "user", content: prompt }];
    const place =
      parentId === undefined
        ? { isRoot: true, name: `Turn ${this.turns.length + 1}`, ...this.about }
        : { isRoot: false, name: agent, parentId };
    const step: SourceStep = { id: this.idOf("turn", key), kind: "agent", agent, input, startedAt: this.now, ...place };
    this.turns.push({ id: step.id, at: this.now });
    this.emitStart(step);
    this.unsent.push(...(input ?? []));
    this.mayHaveEnded = false;
    this.markActive();
    return (this.turn = { step });
  }

  /** A message that begins no turn: instructions, a notice, or words typed while the agent works. */
  tell(role: "system" | "user", content: Json): void {
    this.unsent.push({ role, content });
  }

  /** Adds to the reply with this key, which ends the one before it. */
  addToReply(key: string, blocks: JsonObject[], call: LoggedCall): void {
    const turn = this.turn ?? this.beginTurn(key);
    if (this.reply?.key !== key) turn.failure = undefined;
    const reply = this.replyFor(key, turn.step.id, call);
    reply.content.push(...blocks);
    Object.assign(reply.step, call, { endedAt: this.now });
    this.markActive();
    if (textIn(blocks).trim() !== "") turn.answer = textIn(reply.content);
    this.mayHaveEnded = textIn(reply.content).trim() !== "" && !callsTool(reply);
    for (const { type, id, name, input } of blocks)
      if (type === "tool_use") this.callTool(asString(id) ?? key, asString(name) ?? undefined, input);
  }

  /** Completes the open reply with what is learned last of it. With none open, it was a call that said nothing. */
  countReply(key: string, call: LoggedCall): void {
    const parentId = this.turns.at(-1)?.id;
    if (parentId === undefined) return;
    const reply = (this.hasReply && this.reply) || this.replyFor(key, parentId, call);
    Object.assign(reply.step, call);
    reply.isCounted = true;
    if (!this.isInTurn || callsTool(reply) || reply.content.length === 0) this.endReply();
  }

  /** Gives the turn last words that come from no model call of its own. */
  answerWith(answer: string): void {
    if (this.turn !== undefined) this.turn.answer = answer;
    this.mayHaveEnded = true;
    this.markActive();
  }

  /** `failure` is given for a reply that was cut short. */
  endReply(failure?: LoggedFailure): void {
    if (this.reply === undefined) return;
    this.emit("end", { ...this.endOfReply(this.reply), ...failure });
    this.endedInput = this.inputTokens;
    this.reply = undefined;
  }

  /**
   * A model call that gave an error. It ends its turn, since a stored failure cannot be taken back.
   * `isOfReply`: the error cut the last reply short, and is not that of a further call.
   */
  failReply(key: string, failure: LoggedFailure, call: LoggedCall = {}, isOfReply = this.isMidReply): void {
    if (isOfReply && this.reply !== undefined) this.cutReply(failure);
    else {
      this.endReply();
      const parentId = (this.turn ?? this.beginTurn(key)).step.id;
      const [id, times] = [this.idOf("reply", key), { startedAt: this.activeAt, endedAt: this.now }];
      this.emit("end", { id, parentId, isRoot: false, kind: "model", ...call, ...failure, ...times });
    }
    this.markActive();
    this.endTurn(failure);
  }

  /** A model call that has just ended, and whose tokens the log does not hold. It makes the cost a lower bound. */
  noteUncounted(key: string, call: LoggedCall, lasted: Micros | undefined): void {
    const startedAt = lasted === undefined ? undefined : this.now && Math.max(this.now - lasted, this.activeAt ?? 0);
    this.addUncounted(key, this.turns.at(-1)?.id, { ...call, startedAt, endedAt: this.now });
  }

  /** The same for one whose time is unknown. It opens the first turn, which is the same however far the log was read. */
  noteUntimed(key: string, call: LoggedCall & Pick<Details, "name">): boolean {
    const [first] = this.turns;
    this.addUncounted(key, first?.id, { ...call, endedAt: first?.at });
    return first !== undefined;
  }

  /** Without `isTimed`, the log has one moment for the call and its result, so the step has no start and no duration. */
  callTool(key: string, tool: string | undefined, input: Json | undefined, isTimed = this.timesTools): void {
    const parentId = (this.turn ?? this.beginTurn(key)).step.id;
    const id = this.idOf("tool", key);
    const step: SourceStep = { id, parentId, isRoot: false, kind: "tool", tool, input, ...aimOf(tool, input) };
    this.tools.set(key, step);
    this.called.add(key);
    if (isTimed) this.emitStart(Object.assign(step, { startedAt: this.now }));
  }

  /** Does nothing for a call that this dialogue did not make. */
  endTool(key: string, content: Json | undefined, { error, rest, endedAt = this.now }: ToolEnd = {}): void {
    const step = this.tools.get(key);
    if (step === undefined) return;
    this.tools.delete(key);
    const output = outputOfResult(content);
    this.emit("end", { ...step, output, error, rest, endedAt });
    this.unsent.push({ role: "tool", tool_call_id: key, ...filled({ name: step.tool, content: output }) });
    this.markActive();
  }

  /** The agent was killed during the call, and wrote this in place of a result when it was started again. */
  loseTool(key: string, content: Json | undefined): void {
    const { activeAt } = this;
    this.asOf(this.tools.get(key)?.startedAt, () => this.endTool(key, content, { error: NO_RESULT }));
    this.activeAt = activeAt;
  }

  /** What the agent's surroundings gave back, where the log ties it to no tool call. */
  observe(key: string, content: Json): void {
    const parentId = (this.turn ?? this.beginTurn(key)).step.id;
    const [id, output, times] = [
      this.idOf("mark", key),
      outputOfResult(content),
      { startedAt: this.now, endedAt: this.now },
    ];
    this.emit("end", { id, parentId, isRoot: false, kind: "span", name: "observation", output, ...times });
    this.unsent.push({ role: "tool", content: output ?? null });
  }

  /** Something that happened to the conversation itself. Gives its step's id. */
  mark(key: string, mark: Mark, output?: string): string | undefined {
    const parentId = this.turns.at(-1)?.id;
    if (parentId === undefined) return undefined;
    const [id, times] = [this.idOf("mark", key), { startedAt: this.now, endedAt: this.now }];
    this.emit("end", { id, parentId, isRoot: false, kind: "span", name: MARK_NAMES[mark], output, ...times });
    return id;
  }

  /** A turn that has said its last words was not cut off. */
  interrupt(key: string, isMidReply = this.isMidReply): void {
    if (isMidReply) this.cutReply({ error: STOPPED_BY_USER });
    if (!this.seemsIdle) this.activeAt = this.now;
    this.mark(key, "interrupted");
    this.endTurn(this.seemsIdle ? {} : { error: STOPPED_BY_USER });
  }

  /** `more` is said of the turn itself. */
  endTurn(more: LoggedFailure = {}): void {
    this.endReply();
    if (this.turn !== undefined) this.emit("end", { ...this.endOfTurn(this.turn), ...more });
    this.turn = undefined;
    this.seemsIdle = true;
  }

  /** The turn stays open, since the rest of its reply and the results of other tools may still be written. */
  stopTurn(failure: LoggedFailure): void {
    if (this.turn === undefined) return;
    if (!this.mayHaveEnded) this.turn.failure = failure;
    this.seemsIdle = this.tools.size === 0;
  }

  /** For an agent that was killed and has been started again. */
  leaveTurn(stop: Unfinished | undefined): void {
    if (stop === "reply") this.endReply({ error: CUT_OFF });
    this.endTurn(stop && { error: LEFT_UNFINISHED });
  }

  /** The steps since the last call. */
  take(): StepItem[] {
    return this.items.splice(0);
  }

  /** The same where the log ends for now. With `isOver`, also the ends that its steps would have if it stopped here. */
  takeAtEnd(isOver: boolean, more: LoggedCall = {}): StepItem[] {
    // A reply that has called a tool is as good as whole, and the tool may run for minutes.
    if (this.reply !== undefined && (isOver || this.reply.isCounted || callsTool(this.reply)))
      this.emit("end", this.endOfReply(this.reply), true);
    if (isOver && this.turn !== undefined) this.emit("end", { ...this.endOfTurn(this.turn), ...more }, true);
    return this.take();
  }

  /** The same as `takeAtEnd` for a log that is over, and stops before its turn does. It may yet go on. */
  takeUnfinished(stop: Unfinished): StepItem[] {
    const { reply, turn } = this;
    if (reply !== undefined)
      this.emit("end", { ...this.endOfReply(reply), ...(stop === "reply" && { error: CUT_OFF }) }, true);
    if (turn !== undefined) this.emit("end", { ...this.endOfTurn(turn), error: LEFT_UNFINISHED }, true);
    return this.take();
  }

  /** The reply went on until now, and so did its turn. */
  private cutReply(failure: LoggedFailure): void {
    if (this.reply === undefined) return;
    this.reply.step.endedAt = this.activeAt = this.now;
    this.reply.step.wasAccepted = !this.reply.isCounted;
    this.endReply(failure);
  }

  private addUncounted(key: string, parentId: string | undefined, call: Partial<SourceStep>): void {
    if (parentId === undefined) return;
    this.emit("end", { ...call, id: this.idOf("reply", key), parentId, isRoot: false, kind: "model" });
    this.hasUncounted = true;
  }

  private replyFor(key: string, parentId: string, { model }: LoggedCall): Reply {
    if (this.reply?.key === key && !this.reply.isCounted) return this.reply;
    this.endReply();
    const [id, input] = [this.idOf("reply", key), this.unsent.splice(0)];
    const step: SourceStep = { id, parentId, isRoot: false, kind: "model", model, input, startedAt: this.activeAt };
    this.emitStart({ ...step, input: undefined });
    step.endedAt = this.now;
    return (this.reply = { key, step, content: [] });
  }

  private endOfReply({ step, content }: Reply): SourceStep {
    return { ...step, output: content.length === 0 ? undefined : [{ role: "assistant", content: [...content] }] };
  }

  private endOfTurn({ step, answer, failure }: Turn): SourceStep {
    const output = answer === undefined ? undefined : [{ role: "assistant", content: answer }];
    return { ...step, output, endedAt: this.activeAt, ...(failure ?? this.speaker.reportedFailure?.(this.activeAt)) };
  }

  private markActive(): void {
    this.activeAt = this.now;
    this.seemsIdle = this.isStopped && this.tools.size === 0;
  }

  /** The site would date a start that has no time by its own clock, and so make up a duration. */
  private emitStart(step: SourceStep): void {
    if (step.startedAt !== undefined) this.emit("start", step);
  }

  private emit(phase: "start" | "end", step: SourceStep, isProvisional?: true): void {
    const { startedAt, endedAt } = step;
    // Lines that are written side by side may be out of order by a moment.
    const ordered = endedAt === undefined ? step : { ...step, endedAt: Math.max(endedAt, startedAt ?? 0) };
    this.items.push({ phase, runId: this.speaker.runId, step: ordered, isProvisional });
  }
}
