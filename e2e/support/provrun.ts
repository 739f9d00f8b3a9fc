import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "@/lib/evidence/hash";
import { lineOf } from "@/lib/evidence/line";
import { manifestOf } from "@/lib/evidence/manifest";
import type { JsonObject } from "@/lib/json/value";

/** Every file under a folder, by its path with forward slashes. */
export function filesIn(folder: string): Record<string, Buffer> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => path.join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((file) => [path.relative(folder, file).replaceAll(path.sep, "/"), readFileSync(file)]),
  );
}

/** The hashes of what an export must give back byte for byte. */
export function recordOf(runDir: string) {
  const kept = Object.entries(filesIn(runDir)).filter(([name]) => /^(evidence|output)\/(?!payloads\/\.)/.test(name));
  return Object.fromEntries(kept.map(([name, bytes]) => [name, sha256(bytes)]));
}

/** Writes a run folder in the order that provrun does, a step at a time. */
export class Provrun {
  readonly dir: string;
  readonly events: string;
  readonly manifest: string;
  private readonly lines: { text: string; payload: string | null }[] = [];

  constructor(
    root: string,
    readonly id = `run-${randomUUID()}`,
  ) {
    this.dir = path.join(root, id);
    this.events = path.join(this.dir, "evidence/events.jsonl");
    this.manifest = path.join(this.dir, "evidence/manifest.json");
    this.put("evidence/events.jsonl", "");
    this.add("run_created", { agent: "batch" });
  }

  /** The next line with its line feed, which the caller writes. Its payload is written now. */
  next(type: string, data: JsonObject = {}, body?: string, refs: string[] = []) {
    const payload = body === undefined ? null : sha256(body);
    if (body !== undefined) this.put(`evidence/payloads/${payload}`, body);
    const place = { run_id: this.id, seq: this.lines.length, prev: this.last(), time: new Date().toISOString() };
    const text = lineOf({
      ...place,
      type,
      component: "test",
      actor: "test",
      refs,
      data,
      payload,
      confidence: "observed",
    });
    this.lines.push({ text, payload });
    return `${text}\n`;
  }

  add(...event: Parameters<Provrun["next"]>) {
    appendFileSync(this.events, this.next(...event));
    return this;
  }

  answer(response: string) {
    return this.add("model_called", { model: "small-1" }, JSON.stringify({ request: [], response }));
  }

  output(name: string, content: string | Buffer) {
    this.put(`output/${name}`, content);
    return this.add("output_artifact_created", { sha256: sha256(content) }, undefined, [
      `run://a/b/c/${this.id}/output/${name}`,
    ]);
  }

  takeBackLine() {
    this.lines.pop();
    truncateSync(
      this.events,
      this.lines.reduce((size, { text }) => size + text.length + 1, 0),
    );
  }

  manifestBytes() {
    const payloads = this.lines.flatMap(({ payload }) => payload ?? []);
    return manifestOf({ runId: this.id, events: this.lines.length, last: this.last(), payloads });
  }

  end() {
    this.add("run_completed");
    writeFileSync(this.manifest, this.manifestBytes());
    return this;
  }

  private last() {
    const line = this.lines.at(-1);
    return line === undefined ? null : sha256(line.text);
  }

  private put(name: string, content: string | Buffer) {
    mkdirSync(path.dirname(path.join(this.dir, name)), { recursive: true });
    writeFileSync(path.join(this.dir, name), content);
  }
}
