import type { Rows } from "../db/client";
import type { EvidenceEvent } from "../evidence/event";
import { asObject, asString, type Json, type JsonObject } from "../json/value";
import { cutTo } from "../levels/cut";
import { priced } from "../outline/price";
import type { ShownEvent } from "../levels/shown-event";
import { stepEventOf, type StepEvent } from "../outline/step-event";
import { noteBodies, noteNames, type Placed, type Summary } from "../outline/summary";
import { hasArrived } from "../outline/tally/tallied-step";
import { Tally } from "../outline/tally/tally";
import { countUsage, type PricedUsage } from "../outline/totals";
import { documentTexts } from "./words/documents";
import { WordCollector } from "./words/words";
import { noteAbout, notePath } from "./about";
import { labelsIn, labelValue, THREAD_HASH, type Label } from "./labels";
import { addModel, dropModel, modelOfCall } from "./asked-models";
import { followsAiConvention } from "./listed";
import { noteCalled } from "./names";
import { noteTriage } from "./problems/note";
import { notePrompt, placePrompts } from "./prompts";
import { noteShape } from "./shapes";
import { countedStepOf, type IndexedStep, type StepCache } from "./steps";

// Nobody searches for these by word, and each would add words of its own to the index for every step.
const NOT_WORDS = new Set([
  "span_id",
  "parent_span_id",
  "trace_id",
  "span_hash",
  "parent_hash",
  "user_hash",
  "tag_hashes",
  "follows_ai",
  "client",
  "resumes",
  "started_at",
  "sha256",
  "telemetry",
]);

/** The values of an event's data that a search looks at. */
export function searchedIn(data: Readonly<JsonObject>, values: Json[] = []): Json[] {
  for (const key of Object.keys(data)) {
    if (key === "runglass") searchedIn(asObject(data[key]), values);
    else if (!NOT_WORDS.has(key)) values.push(data[key] as Json);
  }
  return values;
}

function collectDataWords(data: JsonObject, words: WordCollector): void {
  for (const value of searchedIn(data)) words.add(value, false);
  // Any other number there is a count or a time.
  words.add(asObject(data.runglass).metadata);
}

function putLabel(labels: Map<string, Label>, label: Label): void {
  labels.set(label.join(":"), label);
}

/** Derives the index from a run's events. Each part of it is computed from the event as its own level sees it. */
export class RunIndexer {
  /** The totals have changed, or an admin's price has. */
  needsPricing = false;
  /** It was an admin's price that changed. */
  isRepriced = false;
  private readonly tally: Tally<PricedUsage>;
  private readonly labels = new Map<string, Label>();
  private readonly dropped = new Map<string, Label>();
  private readonly words = { names: new WordCollector(), bodies: new WordCollector() };
  private readonly newStepIds: string[] = [];

  constructor(
    readonly summary: Summary,
    readonly steps: StepCache,
  ) {
    this.tally = new Tally(steps.known, {
      counted: (usage, sign) => {
        countUsage(summary.totals, usage, sign);
        this.needsPricing = true;
      },
      named: (usage) => priced(usage, usage.during?.[1] ?? NaN),
      changed: (step) => steps.changed.add(step),
    });
  }

  /** `added` is what the payload holds that the run's earlier ones did not. */
  async add(event: EvidenceEvent, payload: Json | undefined, position: number, added = payload): Promise<void> {
    const atNames = cutTo(event, "names");
    const step = stepEventOf(atNames);
    this.labelFurtherThread(asString(asObject(atNames.data.runglass).thread));
    noteNames(this.summary, atNames, step);
    collectDataWords(atNames.data, this.words.names);

    const whole = cutTo(event, "bodies");
    let placed: Placed | null = null;
    const counted = step && countedStepOf(step, whole);
    if (step !== null && counted !== null) {
      if (!this.steps.isWhole) await this.steps.prefetchFor(counted, counted.usage);
      const usage = counted.usage && priced(counted.usage, Date.parse(event.time));
      const { step: tallied, isNew } = this.tally.add(counted, usage, position);
      placed = this.placeStep(step, counted, tallied, isNew);
      this.noteWhatRan(tallied, atNames, step, whole);
      if (placed.parentId !== null && asObject(whole.data.runglass).root === true) {
        const parent = await this.steps.get(placed.parentId);
        placed.hasParent = parent !== undefined && hasArrived(parent);
      }
    }
    noteBodies(this.summary, whole, payload, placed, position);
    if (placed !== null) notePrompt(this.summary, whole, payload, placed);
    if (this.summary.prompts !== undefined || this.summary.fatal?.isOfModel)
      await placePrompts(this.summary, this.steps);
    const isLastCall = this.summary.lastCall?.position === position;
    noteTriage(this.summary.triage, { atNames, whole, payload, position, shown: step, step: counted, isLastCall });
    if (step !== null) {
      notePath(this.summary, atNames, step, whole);
      this.summary.followsAi ||= followsAiConvention(whole, payload);
    }
    collectDataWords(whole.data, this.words.bodies);
    this.words.bodies.add(added);
    // Frameworks copy a run's tags to every step and add their own, so only the run's count.
    const own = asObject(whole.data.runglass);
    const isOfRun = step === null || event.type === "run_created" || own.root === true;
    const labels = labelsIn(isOfRun ? own : { user: own.user ?? null, user_hash: own.user_hash ?? null });
    for (const label of labels) putLabel(this.labels, label);
    noteAbout(this.summary, whole, labels);
  }

  labelRows(project: string): Omit<Rows.Label, "runKey">[] {
    const { isEcho, facts } = this.summary;
    const labels = new Map(this.labels);
    // An echo is listed under no thread, and must still be deleted with its own.
    if (isEcho && facts.thread) putLabel(labels, [THREAD_HASH, facts.thread[0]]);
    return Array.from(labels.values(), ([kind, value]) => ({ project, kind, value }));
  }

  /** Stored labels that no longer hold. Remove them before adding `labelRows`, which may have one again. */
  droppedLabels(): Label[] {
    return [...this.dropped.values()];
  }

  searchTexts(project: string): string[] {
    return documentTexts(project, this.words.names.words(), this.words.bodies.words(), this.newStepIds);
  }

  /** A run is listed under one thread, and is deleted and erased with any that it holds. */
  private labelFurtherThread(thread: string | null): void {
    const known = this.summary.facts.thread?.[0];
    if (thread === null || known === undefined || thread === known) return;
    for (const hash of [known, thread]) putLabel(this.labels, [THREAD_HASH, labelValue(hash)]);
  }

  /** The step's node, tool and model. */
  private noteWhatRan(row: IndexedStep, atNames: ShownEvent, step: StepEvent, whole: ShownEvent): void {
    const { summary, labels } = this;
    const was = summary.asked && modelOfCall(row.shape);
    for (const label of noteShape(summary, row, atNames, step, whole)) putLabel(labels, label);
    const isAsking = step.phase !== "end";
    const now = isAsking || was?.isOpen ? modelOfCall(row.shape) : null;
    for (const label of noteCalled(summary, step, whole, isAsking && now !== null)) putLabel(labels, label);
    if (now !== null) putLabel(labels, addModel(summary, now));

    const dropped = was?.isOpen ? dropModel(summary, was) : null;
    if (dropped === null) return;
    labels.delete(dropped.join(":"));
    putLabel(this.dropped, dropped);
  }

  private placeStep(step: StepEvent, counted: StepEvent, tallied: IndexedStep, isNew: boolean): Placed {
    if (isNew) this.summary.steps++;
    if (isNew && step.spanId !== null) this.newStepIds.push(step.spanId);
    return { spanId: counted.spanId, parentId: tallied.parentId, phase: step.phase, isNew, hasParent: false };
  }
}
