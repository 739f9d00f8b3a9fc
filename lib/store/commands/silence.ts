// Acts on silence: it seals a run that has settled, marks one as stalled, and gives up on one after a day.
import type { JsonObject } from "../../json/value";
import { isWaiting } from "../../outline/waits";
import { settings } from "../../site/settings";
import { promoteOrphans } from "../facts/orphans";
import { ABANDON_MS, endedAtOf, pendingResultOf } from "../../index/columns";
import type { RunDraft } from "../draft/draft";
import { addEvent } from "../draft/events";

/**
 * Judged again under the run's lock, so it is right whichever instances sweep, and however often. With `isAllSent`,
 * the sender has said that no more is on its way.
 */
export async function actOnSilence(draft: RunDraft, { isAllSent }: { isAllSent?: true }): Promise<void> {
  if (!draft.exists) return;
  draft.isChanged = true;
  if (draft.head.open === null || draft.traits.sends === "lines") return;

  const { settleMs, stallMs } = settings();
  const silence = draft.now - draft.heardAt;
  const hasWaited = (ms: number): boolean => isAllSent ?? silence >= ms;
  if (draft.traits.mayLackRoot && hasWaited(stallMs) && pendingResultOf(draft) === null) await promoteOrphans(draft);
  const result = pendingResultOf(draft);
  if (result !== null && hasWaited(settleMs)) {
    const data: JsonObject = result.error === null ? {} : { error: result.error };
    await addEvent(draft, {
      type: result.outcome === "completed" ? "run_completed" : "run_failed",
      time: endedAtOf(draft, result) ?? undefined,
      data,
    });
    draft.isSettled = true;
  } else if (result === null && silence >= Math.max(ABANDON_MS, stallMs)) {
    const time = draft.summary.lastEndAt ?? draft.summary.createdAt ?? undefined;
    const error = "Abandoned: nothing arrived for a day, and the run never said that it had ended.";
    // An approval may well take longer than a day.
    await addEvent(
      draft,
      isWaiting(draft.summary)
        ? { type: "run_completed", time: draft.summary.wait?.[0] ?? time, data: { runglass: { waiting: true } } }
        : { type: "run_failed", time, data: { error } },
    );
  }
}
