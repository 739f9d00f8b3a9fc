import { useMemo, type ReactElement } from "react";
import { plural } from "@/app/_ui/format";
import { useLoaded } from "@/app/_ui/use-loaded";
import { editsSince } from "@/lib/outline/conversation/edits";
import type { Message } from "@/lib/outline/conversation/message";
import { conversationOf } from "@/lib/outline/conversation/read";
import { bodyOf, bodyRecords } from "@/lib/outline/tree/body";
import { callBefore } from "@/lib/outline/tree/call-before";
import type { TreeNode } from "@/lib/outline/tree/tree";
import { Divider } from "../content/block";
import { Messages } from "../content/messages";
import { eventUrl, loadEvent } from "../data/source";
import { useScene } from "../scene";

/** What a call changed in the history that it resends, which is also why a cache misses. */
export function HistoryEdits({ call, request }: { call: TreeNode; request: readonly Message[] }): ReactElement | null {
  const { source, tree } = useScene();
  const earlier = useMemo(() => callBefore(tree, call), [tree, call]);
  const urls = earlier && bodyRecords(earlier.step).map((record) => eventUrl(source, record));
  const { value, loading } = useLoaded(urls?.join(" ") ?? null, async (signal) =>
    conversationOf(bodyOf(await Promise.all((urls ?? []).map((url) => loadEvent(url, signal))))),
  );
  const before = loading || earlier === undefined ? undefined : value;
  const edits = useMemo(() => before && editsSince(before, request), [before, request]);
  if (!edits || edits.changed.length + edits.dropped === 0) return null;
  return (
    <>
      <Divider>Changed since the call before</Divider>
      <Messages messages={edits.changed} last={3} />
      {edits.dropped > 0 && (
        <p className="text-muted">The agent left out {plural(edits.dropped, "earlier message")}.</p>
      )}
    </>
  );
}
