import type { Problem } from "../../evidence/problem";
import type { RunDraft } from "../draft/draft";
import { problemsText } from "../draft/seal";

/** Records that a closed part has failed its check. */
export async function markBroken(
  draft: RunDraft,
  { runKey, part, problems }: { runKey: number; part: number; problems: Problem[] },
): Promise<void> {
  if (draft.stored?.key !== runKey) return;
  await draft.tx.part.updateMany({
    where: { runKey, number: part },
    data: { evidence: "broken", problems: problemsText(problems) },
  });
  draft.head.isBroken = true;
  draft.touch();
}
