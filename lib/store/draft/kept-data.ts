// Applies what a project keeps to one event, before anything of it is hashed, stored or indexed.
import { labelHash } from "../../db/label-hash";
import type { EvidenceEvent } from "../../evidence/event";
import { labelValue } from "../../index/labels";
import { asArray, asObject, asString, type Json, type JsonObject } from "../../json/value";
import { holdsMark } from "../../masking/marks";
import { cutData } from "../keeping/cut-data";
import { maskData } from "../keeping/mask-data";
import { withOpenLabels } from "../keeping/open-labels";
import type { RunDraft } from "./draft";
import { stepHashesOf, withoutMaskedStepIds } from "./step-hashes";

/** A step's end repeats what its start stored, so a tag may be masked already, with its hash beside it. */
function tagHashesOf({ secrets, target }: RunDraft, own: Readonly<JsonObject>): JsonObject {
  const tags = asArray(own.tags).map(labelValue);
  const unhashed = own.tag_hashes === undefined ? tags : tags.filter((tag) => !holdsMark(tag));
  if (unhashed.length === 0) return {};
  const hashes = unhashed.map((tag) => labelHash(secrets, target.project, "tag", tag));
  return { tag_hashes: [...new Set([...asArray(own.tag_hashes), ...hashes])] };
}

function withHashes(draft: RunDraft, data: JsonObject): JsonObject {
  const own = asObject(data.runglass);
  const hashes: JsonObject = { ...stepHashesOf(draft, data) };
  const user = (own.user ?? null) === null ? null : labelValue(own.user as Json);
  // A step's end repeats what its start stored, which may be masked already.
  const isHashed = own.user_hash !== undefined && (user === null || holdsMark(user));
  const hash =
    user === null || isHashed ? {} : { user_hash: labelHash(draft.secrets, draft.target.project, "user", user) };
  const runglass = { ...hashes, ...own, ...hash, ...tagHashesOf(draft, own) } as JsonObject;
  return Object.keys(runglass).length === 0 ? data : { ...data, runglass };
}

function erasedIn({ head, secrets, target }: RunDraft, data: JsonObject): (label: string) => boolean {
  const erased = head.cut?.users ?? [];
  if (erased.length === 0) return () => false;
  const isErased = (label: string): boolean => erased.includes(labelHash(secrets, target.project, "user", label));
  const { user = null, user_hash } = asObject(data.runglass);
  const named = user === null ? null : labelValue(user);
  const isTheirs = named !== null && (isErased(named) || erased.includes(asString(user_hash) ?? ""));
  return (label) => (isTheirs && label.includes(named)) || isErased(label);
}

/** Credentials must be out of `event` already. `payload` is read only for the facts that outlast it. */
export async function keptData(draft: RunDraft, event: EvidenceEvent, payload: Json | undefined): Promise<JsonObject> {
  const { level, keeping } = draft;
  if (level === "bodies" && keeping.masker === null) return event.data;
  let data = withHashes(draft, withoutMaskedStepIds(draft, event.data));
  if (level !== "bodies") {
    const cut = await cutData({ ...event, data }, payload, level, keeping);
    data = withOpenLabels(cut, data, keeping.openLabels, erasedIn(draft, data));
  }
  return keeping.masker === null ? data : maskData(data, keeping.masker);
}
