// Harbor's Agent Trajectory Interchange Format: one document, with more beside it for continuations and sub-agents.
import { posix } from "node:path";
import { tryParseJson } from "../../../json/parse";
import { stringifyJson } from "../../../json/stringify";
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../../json/value";
import { tokensOf, type Tokens } from "../../../outline/tokens";
import { countOf, filled, malformed, textIn, wordOf } from "../../fields";
import { dollarsOf } from "../../usage";
import { digestOf, usableId } from "../ids";
import type { Fields, ReadBeside, StepItem } from "../item";
import { MEDIA_FILE } from "../layout";
import { timeIfAny } from "../times";
import { Dialogue, textBlock, type LoggedCall } from "./dialogue";

const MAX_NESTING = 50;
const SPEAKERS = ["system", "user", "agent"];

/** A trajectory, with the folder that its paths begin in, as seen from the first one's. */
interface Placed {
  doc: Fields;
  dir: string;
}

export function isTrajectory(record: Fields): boolean {
  return asString(record.schema_version)?.startsWith("ATIF-v") === true;
}

const stepsOf = (doc: Fields): Fields[] => asArray(doc.steps).map(asObject);
const resultsOf = (step: Fields): Fields[] => asArray(asObject(step.observation).results).map(asObject);
const refsOf = ({ subagent_trajectory_ref: refs }: Fields): Fields[] => [refs ?? []].flat().map(asObject);

/** The files that a trajectory points to. They are parts of its run, and no runs of their own. */
export function pathsIn(doc: Fields): string[] {
  const refs = stepsOf(doc).flatMap(resultsOf).flatMap(refsOf);
  const paths = [doc.continued_trajectory_ref, ...refs.map((ref) => ref.trajectory_path)];
  const embedded = asArray(doc.subagent_trajectories).flatMap((child) => pathsIn(asObject(child)));
  return [...paths.flatMap((path) => asString(path) ?? []), ...embedded];
}

/** Relatives may share a session id and reuse call ids, so a document is known by how it begins. */
function fingerprintOf(doc: Fields): string {
  const {
    step_id = null,
    timestamp = null,
    message = null,
  } = stepsOf(doc).find((step) => !step.is_copied_context) ?? {};
  return digestOf(
    stringifyJson([doc.trajectory_id ?? null, asObject(doc.agent).name ?? null, step_id, timestamp, message]),
  );
}

function spendOf(metrics: Fields, prefix = ""): LoggedCall {
  const [input, output, cacheRead] = ["prompt", "completion", "cached"].map((key) =>
    countOf(metrics[`${prefix}${key}_tokens`]),
  );
  const cacheWrite = countOf(asObject(metrics.extra).cache_creation_input_tokens);
  const counts = filled({ input, output, cacheRead, cacheWrite }) as Tokens;
  return { usage: tokensOf(counts, { cacheIsApart: false }), cost: dollarsOf(metrics[`${prefix}cost_usd`]) };
}

class TrajectoryReader {
  private readonly items: StepItem[] = [];
  private readonly visited = new Set<Fields | string>();
  private readonly scopes = new Set<string>();
  private hasMetrics = false;

  constructor(
    private readonly runId: string,
    private readonly readBeside: ReadBeside,
  ) {}

  /** Reads an agent's trajectory and its continuations. */
  read(first: Placed, parentId?: string, depth = 0): StepItem[] {
    if (depth > MAX_NESTING) throw malformed(`Sub-agents are nested more than ${MAX_NESTING} deep.`);
    const agent = asObject(first.doc.agent);
    const scope = digestOf(parentId ?? "", fingerprintOf(first.doc));
    const speaker = { runId: this.runId, scope, agent: wordOf(agent.name) ?? "agent", parentId };
    const ownScope = this.scopes.has(scope) ? `${scope} ${this.scopes.size}` : scope;
    // A step has one time for its reply, its tool calls and their results.
    const dialogue = new Dialogue({ ...speaker, scope: ownScope }, false);
    this.scopes.add(dialogue.speaker.scope);
    dialogue.about.context = { release: wordOf(agent.version) };

    let last = first;
    for (let part: Placed | undefined = first, number = 0; part !== undefined; number++) {
      last = part;
      this.readPart(part, number, dialogue, depth);
      part = this.load(part.dir, part.doc.continued_trajectory_ref);
    }
    const isOnlyAccount = parentId === undefined && !this.hasMetrics;
    const totals = isOnlyAccount ? spendOf(asObject(last.doc.final_metrics), "total_") : {};
    dialogue.endReply();
    this.flush(dialogue.takeAtEnd(true, totals.usage ? { ...totals, model: wordOf(agent.model_name) } : {}));
    return this.items;
  }

  private flush(items: readonly StepItem[]): void {
    for (const item of items) this.items.push(item);
  }

  private load(dir: string, path: Json | undefined): Placed | undefined {
    if (typeof path !== "string") return undefined;
    const file = posix.join(dir, path);
    if (this.visited.has(file)) return undefined;
    this.visited.add(file);
    const doc = asObject(tryParseJson(new TextDecoder().decode(this.readBeside(file))));
    return isTrajectory(doc) ? { doc, dir: posix.dirname(file) } : undefined;
  }

  private contentOf(content: Json | undefined, dir: string): JsonObject[] {
    if (typeof content === "string") return content === "" ? [] : [textBlock(content)];
    return asArray(content).flatMap((part): JsonObject[] => {
      const { type = null, source } = asObject(part);
      const path = asString(asObject(source).path);
      if (path === null) return isObject(part) ? [part] : [];
      const data = MEDIA_FILE.test(path) ? this.readBeside(posix.join(dir, path))?.toString("base64") : undefined;
      return [{ type, ...filled({ media_type: asObject(source).media_type, filename: path, data }) }];
    });
  }

  private readPart(part: Placed, number: number, dialogue: Dialogue, depth: number): void {
    const nest = (child: Placed | undefined, parentId: string | undefined): void => {
      if (child === undefined || parentId === undefined || this.visited.has(child.doc)) return;
      this.visited.add(child.doc);
      this.flush(dialogue.take());
      this.read(child, parentId, depth + 1);
    };
    const embedded = asArray(part.doc.subagent_trajectories).map((doc) => ({ doc: asObject(doc), dir: part.dir }));
    const byId = new Map(embedded.map((child) => [child.doc.trajectory_id ?? null, child]));
    let isAnswered = true;

    for (const [index, step] of stepsOf(part.doc).entries()) {
      if (step.is_copied_context === true) continue;
      if (!SPEAKERS.includes(asString(step.source) ?? ""))
        throw malformed(`The source of step ${index + 1} is not "system", "user" or "agent".`);
      const key = `${number} ${index}`;
      const message = this.contentOf(step.message, part.dir);
      dialogue.now = timeIfAny(step.timestamp) ?? dialogue.now;
      let marked: string | undefined;
      if (asObject(step.extra).context_management) marked = dialogue.mark(key, "compacted", textIn(message));
      else if (step.source === "user" && isAnswered) dialogue.beginTurn(key, message);
      else if (step.source !== "agent") dialogue.tell(step.source === "user" ? "user" : "system", message);
      if (step.source === "agent") this.readReply(step, key, marked ? [] : message, part.doc, dialogue);
      if (step.source !== "system") isAnswered = step.source === "agent";

      const unanswered = new Set(asArray(step.tool_calls).map((call, at) => callKeyOf(key, call, at)));
      for (const result of resultsOf(step)) {
        const named = typeof result.source_call_id === "string" ? `${key} ${result.source_call_id}` : undefined;
        const call = named ?? [...unanswered].at(-1);
        const isOpen = call !== undefined && unanswered.delete(call);
        const parentId = isOpen ? dialogue.idOf("tool", call) : (marked ?? dialogue.turnAt(undefined));
        for (const { trajectory_id: id, trajectory_path: path } of refsOf(result))
          nest((id ? byId.get(id) : undefined) ?? this.load(part.dir, path), parentId);
        const content = this.contentOf(result.content, part.dir);
        if (isOpen) dialogue.endTool(call, content.length === 0 ? undefined : content);
        else if (content.length > 0) dialogue.observe(`${key} ${resultsOf(step).indexOf(result)}`, content);
      }
      for (const call of unanswered) dialogue.endTool(call, undefined);
    }
    for (const child of embedded) nest(child, dialogue.turnAt(undefined));
  }

  private readReply(step: Fields, key: string, message: JsonObject[], doc: Fields, dialogue: Dialogue): void {
    const calls = asArray(step.tool_calls).map((call, at) => {
      const { function_name: name, arguments: input = null } = asObject(call);
      return { type: "tool_use", id: callKeyOf(key, call, at), name: wordOf(name) ?? null, input };
    });
    const spend = spendOf(asObject(step.metrics));
    this.hasMetrics ||= spend.usage !== undefined;
    if (step.llm_call_count === 0 && spend.usage === undefined) {
      if (message.length > 0) dialogue.observe(key, message);
      for (const { id, name, input } of calls) dialogue.callTool(id, name ?? undefined, input);
      return;
    }
    const thinking = asString(step.reasoning_content);
    const model = wordOf(step.model_name) ?? wordOf(asObject(doc.agent).model_name);
    const blocks = [...(thinking ? [{ type: "thinking", thinking }] : []), ...message, ...calls];
    dialogue.addToReply(key, blocks, { model, ...spend });
    dialogue.endReply();
  }
}

function callKeyOf(stepKey: string, call: Json, index: number): string {
  return `${stepKey} ${asString(asObject(call).tool_call_id) ?? index}`;
}

export function itemsOfTrajectory(doc: Fields, readBeside: ReadBeside): StepItem[] {
  if (!Array.isArray(doc.steps)) throw malformed("The trajectory has no list of steps.");
  const runId = usableId(doc.session_id || doc.trajectory_id || fingerprintOf(doc), "session_id");
  return new TrajectoryReader(runId, readBeside).read({ doc, dir: "." });
}
