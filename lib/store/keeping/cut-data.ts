// An event's data for a log that holds no bodies. It starts from what the level shows, and adds only flags and figures:
// those by which the index and the cut come to the same status, totals and names as they did from the whole event.
import { errorClassOf } from "../../evidence/error";
import { CANCELLED, failureOf, type EvidenceEvent } from "../../evidence/event";
import { followsAiConvention } from "../../index/listed";
import { asArray, asFinite, asObject, asString, type Json, type JsonObject } from "../../json/value";
import { cutTo } from "../../levels/cut";
import type { Level } from "../../levels/level";
import { ROLES } from "../../levels/names";
import type { ShownEvent } from "../../levels/shown-event";
import { clientIn } from "../../outline/clients";
import { isDeferral } from "../../outline/deferral";
import { openingIn, rankOf } from "../../outline/opening";
import { priced } from "../../outline/price";
import { stepEventOf } from "../../outline/step-event";
import { toolCallsIn } from "../../outline/turn/asks";
import { graphPlaceOf } from "../../outline/turn/graph-place";
import { isAnswered, isPending } from "../../outline/waits";
import type { Keeping } from "./keeping";

const FLAGS = ["root", "parent_may_be_remote", "continues", "declared", "may_be_aside", "follows_ai"];

const isDigest = (value: Json | undefined): value is string =>
  typeof value === "string" && /^[\da-f]{16,32}$/.test(value);

/** The cut moves names that provevi would hide under `runglass`. They go back to where it finds them. */
function restoreNames(data: JsonObject, own: JsonObject, { data: whole }: EvidenceEvent): void {
  const given = asObject(whole.runglass);
  for (const role of ROLES) {
    if (own[role] !== undefined) data[role] = own[role];
    Reflect.deleteProperty(own, role);
  }
  if (own.name !== undefined && own.name !== given.name) {
    data.name = own.name;
    delete own.name;
  }
  const name = asString(own.name ?? data.name);
  if (name !== null && `.${asString(given.node)}`.endsWith(`.${name}`)) own.node = name;
}

/** An error leaves its class, which must still tell a cancellation from a failure. */
function errorLeft(whole: JsonObject, shownClass: Json | undefined): string | null {
  if (failureOf(whole) === "cancelled") return CANCELLED;
  return shownClass === undefined || errorClassOf(whole)?.startsWith(CANCELLED) ? null : asString(shownClass);
}

function factsOfBodies(whole: ShownEvent, payload: Json | undefined): JsonObject {
  const step = stepEventOf(whole);
  const { kind = "span" } = asObject(whole.data.runglass);
  const facts: JsonObject = {};
  if (isDeferral(whole)) facts.deferred = true;
  if (isPending(whole, payload)) facts.pending = true;
  if (isAnswered(whole, payload)) facts.answered = true;
  if (kind === "span" && followsAiConvention(whole, payload)) facts.follows_ai = true;
  const client = clientIn(whole, payload);
  if (client !== undefined) facts.client = client;
  const asks = toolCallsIn(payload).length || asFinite(asObject(whole.data.runglass).asks);
  if (asks !== null) facts.asks = asks;
  const resumes = rankOf(whole, payload, step) === null ? null : openingIn(whole, payload).resumes;
  if (resumes !== null) facts.resumes = resumes;
  const place = graphPlaceOf(whole, payload);
  if (place !== null) facts.graph_round = place.round;
  if (place?.leads) facts.leads = place.leads;
  if (place?.isFork) facts.forked = true;
  return facts;
}

/** A model whose name is cut can no longer be looked up, so its call keeps the dollars that it came to. */
async function costWithoutName(whole: ShownEvent, shown: ShownEvent, keeping: Keeping): Promise<number | null> {
  const [call, left] = [stepEventOf(whole)?.usage, stepEventOf(shown)?.usage];
  if (!call || (call.model === left?.model && call.provider === left.provider)) return null;
  const cost = (await keeping.ownCostOf(call)) ?? priced(call, Date.parse(whole.time)).cost;
  return cost === null ? null : cost / 1e9;
}

export async function cutData(
  event: EvidenceEvent,
  payload: Json | undefined,
  level: Level,
  keeping: Keeping,
): Promise<JsonObject> {
  const [whole, shown] = [cutTo(event, "bodies"), cutTo(event, level)];
  const given = asObject(event.data.runglass);
  const data = { ...shown.data };
  const own: JsonObject = { ...asObject(data.runglass), ...factsOfBodies(whole, payload) };
  restoreNames(data, own, event);
  for (const flag of FLAGS) if (typeof given[flag] === "boolean") own[flag] = given[flag];
  if (isDigest(given.user_hash)) own.user_hash = given.user_hash;
  for (const key of ["digests", "tag_hashes"])
    if (given[key] !== undefined) own[key] = asArray(given[key]).filter(isDigest);
  if (event.data.error !== undefined) data.error = errorLeft(event.data, own.error_class);
  const cost = level === "usage" ? await costWithoutName(whole, shown, keeping) : null;
  if (cost !== null) own.cost_usd = cost;
  return { ...data, runglass: own };
}
