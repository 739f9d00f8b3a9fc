import { formatDuration } from "@/app/_ui/format";
import { durationOf } from "@/app/_ui/run-words";
import { STATUS_LOOKS } from "@/app/_ui/status-mark";
import { findLink, linkViewerOf } from "@/lib/access/links/open";
import { isRefusal } from "@/lib/errors/refusal";
import { maskJson } from "@/lib/masking/json";
import { openRun } from "@/lib/reader/open-run";

interface Preview {
  title: string;
  description: string;
}

const ANY_RUN: Preview = { title: "Shared run", description: "An agent's run, shared with Runglass." };
const CONVERSATION: Preview = { title: "Conversation", description: "A conversation with an assistant." };

/** What a chat program shows for a pasted link. It keeps that for good and shows it to all, so this stays at `names`. */
export async function previewOf(token: string): Promise<Preview> {
  const found = await findLink(token);
  if (found.state !== "live" || found.link.signedInOnly) return ANY_RUN;
  const viewer = linkViewerOf(found.link, null);
  if (viewer.view !== "run") return CONVERSATION;
  try {
    const { view: run } = await openRun(viewer, { project: viewer.project, id: viewer.runId }, "names", "share");
    const duration = durationOf(run, null);
    const facts = [STATUS_LOOKS[run.status].label, run.agent, duration !== null && formatDuration(duration)];
    return maskJson({ title: ANY_RUN.title, description: facts.filter(Boolean).join(" · ") });
  } catch (error) {
    if (isRefusal(error)) return ANY_RUN;
    throw error;
  }
}
