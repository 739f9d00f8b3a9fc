"use client";

import clsx from "clsx";
import type { ReactElement } from "react";
import type { ConversationView } from "@/lib/features/conversation/view";
import { LoadFailed } from "@/app/_ui/load-failed";
import { LoadingLines } from "../_run/content/absent";
import { api } from "../_ui/api";
import { plural } from "../_ui/format";
import { Notice } from "../_ui/notice";
import { runApiPath, withQuery } from "../_ui/paths";
import { useLoaded } from "../_ui/use-loaded";
import { Chat } from "./chat";

interface ConversationPreviewProps {
  run: { project: string; id: string };
  thread?: boolean;
  className: string;
}

/** For whoever makes the link, and not for its readers. */
function LeftOut({ conversation: { left_out: others = [] } }: { conversation: ConversationView }): ReactElement | null {
  if (others.length === 0) return null;
  const runs = new Set(others.map(({ run }) => run)).size;
  const agents = [...new Set(others.map(({ agent }) => agent ?? "an unnamed agent"))];
  return (
    <Notice className="mb-3">
      Only you see this note. The link leaves out work in {plural(runs, "run")} of {agents.join(", ")}.
    </Notice>
  );
}

/** What a conversation link to the run would read. */
export function ConversationPreview({ run, thread, className }: ConversationPreviewProps): ReactElement {
  const path = withQuery(`${runApiPath(run)}/conversation`, { thread: thread ? 1 : null });
  const { value, loading, error, retry } = useLoaded(path, (signal) =>
    api<ConversationView>("GET", path, undefined, signal),
  );
  return (
    <div tabIndex={0} className={clsx("overflow-y-auto -outline-offset-2", className)}>
      {error ? (
        <LoadFailed error={error} retry={retry} />
      ) : loading || !value ? (
        <LoadingLines />
      ) : (
        <>
          <LeftOut conversation={value} />
          <Chat conversation={value} />
        </>
      )}
    </div>
  );
}
