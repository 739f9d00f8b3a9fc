import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../../lib/evidence/hash";
import { lineOf } from "../../lib/evidence/line";
import { manifestOf } from "../../lib/evidence/manifest";
import { canonicalJson } from "../../lib/json/canonical";
import { ExactNumber, type Json, type JsonObject } from "../../lib/json/value";

export interface Script {
  startedAt: string;
  agent: string;
  model: string;
  instructions: string;
  prompt: string;
}

export interface Call {
  tool: string;
  args: JsonObject;
  ms: number;
  result?: Json;
  error?: string;
}

const BACKEND = "PydanticAIBackend";
const TOOL_SCHEMA_TOKENS = 640;

const timeAt = (ms: number): string => new Date(ms).toISOString().replace("Z", "000Z");
const tokensIn = (value: Json): number => Math.ceil(canonicalJson(value).length / 4);

/** Writes a made-up run as provrun would. Its clock and ids come from the script, so the bytes are always the same. */
export class Recorder {
  private readonly id: string;
  private readonly uri: string;
  private readonly lines: string[] = [];
  private readonly files = new Map<string, string>();
  private readonly payloads: string[] = [];
  private readonly messages: Json[] = [];
  private readonly parents: string[] = [];
  private clock: number;
  private ids = 0;

  constructor(private readonly script: Script) {
    const { startedAt, agent, model, instructions, prompt } = script;
    this.clock = Date.parse(startedAt);
    this.id = `run-${startedAt.replace(/[-:]/g, "")}-${sha256(prompt).slice(0, 8)}`;
    this.uri = `run://example/samples/demo/${this.id}`;
    this.parents.push(this.newId());
    const spec = { name: agent, model, instructions, prompt };
    this.write("run_created", "RunContext", { ...this.rootSpan(), agent, backend: "pydantic-ai", env: "demo", spec });
    this.write("prompt_rendered", BACKEND, {}, { instructions, prompt });
    this.messages.push({ kind: "request", instructions, parts: [{ part_kind: "user-prompt", content: prompt }] });
  }

  /** Records what `work` does under a named span. */
  span(name: string, work: () => void): void {
    const ids = this.childSpan();
    const start = this.clock;
    this.parents.push(ids.span_id);
    work();
    this.parents.pop();
    const [start_time, end_time] = [start, this.clock].map((ms) => new ExactNumber(`${ms}000000`)) as [Json, Json];
    const data = { ...ids, name, library: "pydantic-ai", start_time, end_time, status: "OK", attributes: {} };
    this.write("span_recorded", "telemetry", data);
  }

  /** The model says `text` and asks for `calls`, which then run side by side. */
  turn(ms: number, text: string, calls: readonly Call[] = []): void {
    const asked = calls.map((call) => ({ ...call, id: `call_${this.newId().slice(0, 8)}` }));
    const parts: Json[] = [
      { part_kind: "text", content: text },
      ...asked.map(({ tool, args, id }) => ({ part_kind: "tool-call", tool_name: tool, tool_call_id: id, args })),
    ];
    const data = {
      ...this.step(this.clock, ms),
      model: this.script.model,
      finish_reason: calls.length > 0 ? "tool_call" : "stop",
      input_tokens: TOOL_SCHEMA_TOKENS + tokensIn(this.messages),
      output_tokens: tokensIn(parts),
    };
    this.write("model_called", BACKEND, data, { request: this.messages, response: [{ kind: "response", parts }] });
    this.messages.push({ kind: "response", parts });

    const start = this.clock;
    for (const call of asked.sort((left, right) => left.ms - right.ms)) this.runTool(call, start);
  }

  /** A model call that breaks off after `text`, and takes the run with it. */
  failWhileAnswering(ms: number, text: string, error: string): void {
    const data = { ...this.step(this.clock, ms), model: this.script.model, step: "model_called", error };
    this.write("step_failed", BACKEND, data, { partial_response: text });
    this.write("run_failed", "RunContext", { ...this.rootSpan(), error });
  }

  finish(ms: number, answer: string, outputs: Readonly<Record<string, string>> = {}): void {
    this.turn(ms, answer);
    for (const [name, text] of Object.entries({ ...outputs, "response.txt": answer })) {
      this.files.set(`output/${name}`, text);
      const data = { path: `/output/${name}`, sha256: sha256(text), size: Buffer.byteLength(text) };
      this.write("output_artifact_created", "Outputter", data, undefined, `${this.uri}/output/${name}`);
    }
    this.write("run_completed", "RunContext", this.rootSpan());
  }

  save(root: string): void {
    const manifest = manifestOf({ runId: this.id, events: this.lines.length, last: this.head(), payloads: this.payloads });
    this.files.set("evidence/events.jsonl", `${this.lines.join("\n")}\n`);
    for (const [name, content] of [...this.files, ["evidence/manifest.json", manifest] as const]) {
      const path = join(root, this.id, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }

  private runTool({ tool, args, ms, result = null, error, id }: Call & { id: string }, start: number): void {
    const data = { ...this.step(start, ms), tool };
    if (error === undefined) this.write("tool_called", `tool:${tool}`, data, { args, result });
    else this.write("step_failed", `tool:${tool}`, { ...data, step: "tool_called", error }, { args });

    const part_kind = error === undefined ? "tool-return" : "retry-prompt";
    const part = { part_kind, tool_name: tool, tool_call_id: id, content: error ?? result };
    this.messages.push({ kind: "request", parts: [part] });
  }

  private newId(): string {
    return sha256(`${this.id} ${this.ids++}`).slice(0, 16);
  }

  private rootSpan(): JsonObject {
    return { trace_id: sha256(this.id).slice(0, 32), span_id: this.parents[0] ?? null };
  }

  private childSpan(): JsonObject & { span_id: string } {
    return { ...this.rootSpan(), span_id: this.newId(), parent_span_id: this.parents.at(-1) ?? null };
  }

  private step(start: number, ms: number): JsonObject {
    this.clock = start + ms;
    return { ...this.childSpan(), started_at: timeAt(start) };
  }

  private head(): string | null {
    const last = this.lines.at(-1);
    return last === undefined ? null : sha256(last);
  }

  private write(type: string, component: string, data: JsonObject, body?: Json, ref = this.uri): void {
    let payload: string | null = null;
    if (body !== undefined) {
      const text = canonicalJson(body);
      this.payloads.push((payload = sha256(text)));
      this.files.set(`evidence/payloads/${payload}`, text);
    }
    const place = { run_id: this.id, seq: this.lines.length, time: timeAt(this.clock), prev: this.head() };
    this.lines.push(lineOf({ ...place, type, component, actor: "sample", refs: [ref], data, payload, confidence: "observed" }));
    this.clock += 3;
  }
}
