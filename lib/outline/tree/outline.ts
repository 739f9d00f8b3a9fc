import { errorClassOf } from "../../evidence/error";
import { isEnding, type Outcome } from "../../evidence/event";
import type { EventItem, ReplayItem, TextItem } from "../../feed/items";
import { stepEventOf } from "../step-event";
import { Tally } from "../tally/tally";
import { errorIn, learn, momentOf, newStep, type Step, type StepRecord } from "./step";

/** A run's steps, built up an item at a time. Adding an item costs the same however long the run is. */
export class Outline {
  /** Steps and instants, by the ids that the index gives them. */
  readonly steps = new Map<string, Step>();
  /** The events that begin and end each part. */
  readonly runRecords: StepRecord[] = [];
  /** The span that stands for the run itself, where the writer has one. */
  root: Step | null = null;
  /** The step that typed last. */
  speaker: Step | null = null;
  /** The `n` of the last item. */
  after = 0;
  events = 0;
  /** How the run ended, while the last item is a `done`. */
  outcome: Outcome | null = null;

  private readonly tally = new Tally(new Map(), { counted() {} });
  private readonly latestBySpan = new Map<string, Step>();
  private readonly earlyText = new Map<string, string>();
  private lastEnded: Step | null = null;
  private part = 1;

  /** Parts are counted from a feed's seals. Whoever reads the log has none, and gives each event's `part`. */
  add(item: ReplayItem, part = this.part): void {
    this.part = part;
    this.after = item.n;
    this.outcome = item.type === "done" ? item.status : null;
    if (item.type === "event") this.addEvent(item);
    else if (item.type === "text") this.addText(item);
    else this.part++;
  }

  private addEvent(item: EventItem): void {
    const position = this.events++;
    const event = stepEventOf(item);
    const record: StepRecord = { item, part: this.part, phase: event?.phase ?? "end" };
    if (item.event === "run_created" || isEnding(item.event)) {
      this.runRecords.push(record);
      if (isEnding(item.event)) this.endRoot(record);
      if (event === null) return;
    }

    const tallied = event && this.tally.add(event, event.usage, position).step;
    const id = tallied?.id ?? `#${position}`;
    const step = this.steps.get(id) ?? newStep(id, tallied, position, tallied ? "span" : "event");
    this.steps.set(id, step);
    learn(step, record);
    if (event?.revises) step.text = "";

    if (item.event === "run_created") this.root ??= step;
    if (event?.phase === "end") this.lastEnded = step;
    if (event?.spanId) {
      if (id !== event.spanId) this.latestBySpan.set(event.spanId, step);
      const early = this.earlyText.get(event.spanId);
      if (early !== undefined) Object.assign(step, { text: early, streamed: true });
      this.earlyText.delete(event.spanId);
    }
  }

  private endRoot(record: StepRecord): void {
    if (this.root === null) return;
    this.root.records.push(record);
    this.root.end = momentOf(record.item.time);
    this.root.failed = record.item.event === "run_failed";
    this.root.error = errorIn(record.item);
    this.root.errorClass = errorClassOf(record.item.data);
  }

  private addText({ span_id: spanId, text, replace }: TextItem): void {
    // A replay's text names no step, and follows the event that it answers.
    const step = spanId === undefined ? this.lastEnded : (this.latestBySpan.get(spanId) ?? this.steps.get(spanId));
    if (step) {
      step.text = replace ? text : step.text + text;
      step.streamed ||= step.end === null;
      this.speaker = step;
    } else if (spanId !== undefined) {
      this.earlyText.set(spanId, (replace ? "" : (this.earlyText.get(spanId) ?? "")) + text);
    }
  }

  /** Text that is being typed by a step which was never announced. */
  get unclaimedText(): string {
    return [...this.earlyText.values()].at(-1) ?? "";
  }
}
