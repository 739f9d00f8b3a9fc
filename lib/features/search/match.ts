// The index knows that a run has a word, and the log knows where.
import { setImmediate as nextTurn } from "node:timers/promises";
import { database, type Rows } from "../../db/client";
import { payloadOf } from "../../evidence/payload";
import { asObject, isNumber, isObject, type Json } from "../../json/value";
import type { Level } from "../../levels/level";
import { cutTo } from "../../levels/cut";
import { stepEventOf } from "../../outline/step-event";
import { searchedIn } from "../../index/indexer";
import { readEvents } from "../../store/log/read-events";
import { isDamage } from "../../db/pack";
import type { RunMatch } from "../../reader/run-view";
import type { Candidate } from "./candidates";
import type { Phrase } from "../../reader/filter/phrase";
import { fold } from "../../index/words/fold";
import { readingsOf } from "../../index/words/readings";
import { searchableNumber } from "../../index/words/words";

// Counted in what the level shows, or the size of hidden bodies would decide which runs get a snippet.
const MAX_EVENTS = 1000;
const MAX_BYTES = 1024 * 1024;
/** Passing over bytes that were resent is about this much cheaper than reading them. */
const RESENT_DISCOUNT = 64;
/** How much further to look for the phrase as typed, once some text has all of its words. */
const PATIENCE = 40;

/** `absent` if the log shows that the index was wrong, and null if the run matches but no place was found. */
export type MatchResult = RunMatch | "absent" | null;

function* stringsIn(value: Json | undefined, withNumbers = false): Generator<string> {
  if (typeof value === "string") yield* readingsOf(value);
  else if (isNumber(value)) yield (withNumbers && searchableNumber(value)) || "";
  else if (Array.isArray(value) || isObject(value))
    for (const member of Object.values(value)) yield* stringsIn(member, withNumbers);
}

interface ShownTexts {
  step: string | null;
  texts: string[];
}

/** Gives null, and ends, where the run goes on past the limits. */
async function* textsOf(row: Rows.Run, level: Level): AsyncGenerator<ShownTexts | null> {
  let bytes = 0;
  for await (const { event, position, readPayload, readNewValues } of readEvents(await database(), row)) {
    if (position >= MAX_EVENTS || bytes > MAX_BYTES) return yield null;
    const shown = cutTo(event, level === "bodies" ? "bodies" : "names");
    const payload = level === "bodies" ? await readPayload() : null;
    // A resent history holds nothing that has not been looked at.
    const added = payload && (await readNewValues());
    bytes += added ? JSON.stringify(added).length + payload.length / RESENT_DISCOUNT : (payload?.length ?? 0);
    const data = searchedIn(shown.data);
    const isOfRun = event.type.startsWith("run_");
    // Past its limit a payload is not parsed, and the next turn ends the search.
    const body = added ?? (payload === null || payload.length > 4 * MAX_BYTES ? null : payloadOf(payload));
    yield {
      step: stepEventOf(shown)?.spanId ?? (isOfRun ? null : `#${position}`),
      texts: [...stringsIn([body, asObject(shown.data.runglass).metadata ?? null], true), ...stringsIn(data)].filter(
        Boolean,
      ),
    };
  }
  if (bytes > MAX_BYTES) yield null;
}

async function findWords({ row, level }: Candidate, phrase: Phrase): Promise<MatchResult> {
  const unproven = new Set(phrase.unproven);
  let best = { score: 0, step: null as string | null, text: "" };
  let patience = PATIENCE;
  for await (const shown of textsOf(row, level)) {
    if (shown === null) unproven.clear();
    for (const text of shown?.texts ?? []) {
      const folded = fold(text);
      for (const run of unproven) if (folded.includes(run)) unproven.delete(run);
      const score = phrase.score(folded);
      const isBetter = score > best.score || (score > 0 && score === best.score && best.step === null);
      if (isBetter) best = { score, step: shown?.step ?? null, text };
    }
    if ((best.score === 2 && best.step !== null) || (best.score >= 1 && patience-- === 0)) break;
  }
  if (unproven.size > 0) return "absent";
  // A broken run's events are shown only on request.
  return best.score === 0 || row.evidence === "broken" ? null : { step: best.step, ...phrase.excerpt(best.text) };
}

async function findId({ row }: Candidate, { ids }: Phrase): Promise<RunMatch | null> {
  const step = ids.includes(row.id)
    ? null
    : await (await database()).step.findFirst({ where: { runKey: row.key, id: { in: ids } } });
  // Its thread has the id.
  if (step === null && !ids.includes(row.id)) return null;
  const text = step?.id ?? row.id;
  return { step: step?.id ?? null, text, marks: [[0, text.length]] };
}

export async function findMatch(candidate: Candidate, phrase: Phrase): Promise<MatchResult> {
  await nextTurn();
  if (candidate.byId) return findId(candidate, phrase);
  return findWords(candidate, phrase).catch((error: unknown) => (isDamage(error) ? null : Promise.reject(error)));
}
