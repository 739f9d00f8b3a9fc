import { randomUUID } from "node:crypto";
import type { Client } from "./client";

export function event(type: string, data: object = {}, payload?: unknown, time?: string) {
  return { type: "event", event: type, data, payload, time };
}

export function piece(spanId: string, text: string) {
  return { type: "text", span_id: spanId, text };
}

/** A whole small run: one model call that streams its answer. */
export function smallRun({ prompt = "Hi", answer = "Hello", model = "small-1" } = {}) {
  return [
    event("run_created", { agent: "support" }),
    event("step_started", { span_id: "a1", model }),
    piece("a1", answer.slice(0, 3)),
    event(
      "model_called",
      { span_id: "a1", model, input_tokens: 9, output_tokens: 2 },
      { request: [{ role: "user", content: prompt }], response: answer },
    ),
    event("run_completed"),
  ];
}

/** Writes one run through the own protocol. */
export class RunWriter {
  sent = 0;

  constructor(
    readonly client: Client,
    readonly id: string = randomUUID(),
  ) {}

  post(body: unknown) {
    return this.client.send("POST", `/api/ingest/runs/${this.id}`, body);
  }

  async append(...entries: object[]) {
    const response = await this.post({ from: this.sent, entries });
    const reply = await response.text();
    if (!response.ok) throw new Error(`An append was answered with ${response.status}: ${reply}`);
    this.sent += entries.length;
    return this;
  }
}
