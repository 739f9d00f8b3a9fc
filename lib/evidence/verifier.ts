import { isUtf8 } from "node:buffer";
import { messageOf } from "../errors/refusal";
import { canonicalJson } from "../json/canonical";
import { bufferOf } from "./bytes";
import { isCanonicalLine } from "./canonical-line";
import { manifestProblems, printed, type Closing } from "./check-manifest";
import { isEnding, type EvidenceEvent } from "./event";
import { isHash, sha256 } from "./hash";
import { parseLine } from "./line";
import type { Problem } from "./problem";

/** A payload's bytes, or their hash where that is known already, or why there are none. */
export type PayloadFile = Uint8Array | { sha256: string } | "missing" | Error;

/** Checks one evidence log a line at a time, so that its memory does not grow with a sound log. */
export class Verifier {
  private readonly problems: Problem[] = [];
  private unreadable: Problem | null = null;
  private lines = 0;
  private lastHash: string | null = null;
  private nextSeq = 0n;
  private runId: string | null = null;
  private firstType: string | null = null;
  private lastType = "";
  private endings = 0;

  constructor(
    private readonly expectedRunId: string,
    private readonly eventsPath = "events.jsonl",
  ) {}

  /** Takes the next line, without its line feed. Gives its event, or null if it is not one. */
  addLine(line: Uint8Array, readPayload: (name: string) => PayloadFile): EvidenceEvent | null {
    const event = this.readEvent(line);
    if (event !== null) {
      this.checkPlace(event);
      if (event.payload !== null) this.checkPayload(event.payload, readPayload);
    }
    this.lastHash = sha256(line);
    this.lines++;
    return event;
  }

  /** All the problems of the log, in provevi's order. None means that it verifies. */
  finish(closing: Closing): Problem[] {
    if (this.unreadable !== null) return [this.unreadable];
    const end = { runId: this.runId, lines: this.lines, last: this.lastHash };
    return [...this.problems, ...this.runProblems(), ...manifestProblems(end, closing)];
  }

  private report(code: string, what: string): void {
    this.problems.push({ code, line: this.lines, message: `line ${this.lines}: ${what}` });
  }

  private readEvent(line: Uint8Array): EvidenceEvent | null {
    if (!isUtf8(line)) {
      const message = `cannot read ${this.eventsPath}: line ${this.lines} is not UTF-8`;
      this.unreadable ??= { code: "events-unreadable", message };
      return null;
    }
    const text = bufferOf(line).toString();
    try {
      const event = parseLine(text);
      if (!isCanonicalLine(text, event)) this.report("not-canonical", "not in canonical form");
      return event;
    } catch (error) {
      this.report("not-event", `not an event: ${messageOf(error)}`);
      return null;
    }
  }

  private checkPlace(event: EvidenceEvent): void {
    const seq = BigInt(Number.isSafeInteger(event.seq) ? (event.seq as number) : canonicalJson(event.seq));
    if (seq !== this.nextSeq) this.report("seq", `seq is ${seq}, not ${this.nextSeq}`);
    this.nextSeq = seq + 1n;

    if (event.prev !== this.lastHash) this.report("chain", "the chain is broken");

    this.runId ||= event.run_id;
    if (event.run_id !== this.runId) this.report("line-run", `run ${event.run_id}, not ${this.runId}`);

    this.firstType ??= event.type;
    this.lastType = event.type;
    if (isEnding(event.type)) this.endings++;
  }

  private checkPayload(name: string, readPayload: (name: string) => PayloadFile): void {
    if (!isHash(name)) return this.report("payload-name", `payload '${name}' is not a SHA-256`);

    const file = readPayload(name);
    if (file === "missing") return this.report("payload-missing", `payload ${name} is missing`);
    if ("message" in file) return this.report("payload-unreadable", `cannot read payload ${name}: ${file.message}`);
    const hash = "sha256" in file ? file.sha256 : sha256(file);
    if (hash !== name) this.report("payload-changed", `payload ${name} was changed`);
  }

  private *runProblems(): Generator<Problem> {
    if (this.runId !== this.expectedRunId) {
      yield { code: "run-id", message: `the events are of run ${printed(this.runId)}, not ${this.expectedRunId}` };
    }
    if (this.firstType !== "run_created") yield { code: "first", message: "the first event is not run_created" };
    if (!isEnding(this.lastType)) yield { code: "last", message: "the last event is not run_completed or run_failed" };
    if (this.endings > 1) yield { code: "ends-twice", message: "the run ends more than once" };
  }
}
