import { createHmac } from "node:crypto";
import { sha256 } from "../../evidence/hash";
import { stringifyJson } from "../../json/stringify";
import { asArray, asObject, type JsonObject } from "../../json/value";
import { maskJson } from "../../masking/json";
import type { SourceEvent } from "../../sources/step-event";
import type { RunDraft } from "../draft/draft";
import { addEvent, keptPayload } from "../draft/events";

function continued(earlier: Readonly<JsonObject>, later: Readonly<JsonObject>): JsonObject {
  const members = Object.entries(later).map(([key, value]) => {
    const before = earlier[key];
    return [key, key === "request" && Array.isArray(before) && Array.isArray(value) ? [...before, ...value] : value];
  });
  return { ...earlier, ...Object.fromEntries(members) };
}

/**
 * Keyed where the payload is not stored, since it would confirm a guess at it. A file is read again long after, so its
 * digest is the same whatever the project keeps by then, and whether or not the sender masked it.
 */
function digestOf(draft: RunDraft, { time, payload }: Omit<SourceEvent, "type">): string {
  const { isImported } = draft.traits;
  if (draft.level === "bodies" && !isImported) return sha256(stringifyJson([time, keptPayload(draft, payload)]));
  return createHmac("sha256", draft.secrets.threadSecret)
    .update(stringifyJson([time, isImported ? maskJson(payload) : payload]))
    .digest("hex");
}

/**
 * Records more about a step. Each amendment holds all that the earlier ones did, so a reader needs only the last, and
 * lists a digest of each, by which a repeat is known.
 */
export async function amend(
  draft: RunDraft,
  stepId: string,
  learned: Omit<SourceEvent, "type">,
  opening?: SourceEvent,
): Promise<void> {
  const position = (await draft.steps.get(stepId))?.amendedAt ?? null;
  const earlier = position === null ? undefined : await draft.eventAt(position);
  const digests = asArray(asObject(earlier?.event.data.runglass).digests);
  // An erasure took the digests, and the file that it was made from is still there.
  if (earlier !== undefined && digests.length === 0 && draft.traits.isImported) return;
  const digest = digestOf(draft, learned).slice(0, 16);
  if (digests.includes(digest)) return;

  const runglass = { ...asObject(learned.data.runglass), digests: [...digests, digest] };
  const hasPayload = earlier?.payload !== undefined || learned.payload !== undefined;
  await addEvent(
    draft,
    {
      type: "step_amended",
      time: learned.time,
      data: { ...learned.data, span_id: stepId, runglass },
      payload: hasPayload ? continued(asObject(earlier?.payload), learned.payload ?? {}) : undefined,
    },
    opening,
  );
}
