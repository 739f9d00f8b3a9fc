"use client";

import clsx from "clsx";
import type { ReactElement } from "react";
import { turnsForLink } from "@/lib/features/conversation/for-link";
import type { ConversationView } from "@/lib/features/conversation/view";
import { LoadFailed } from "@/app/_ui/load-failed";
import { LoadingLines } from "../_run/content/absent";
import { api } from "../_ui/api";
import { Checkbox } from "../_ui/field";
import { plural } from "../_ui/format";
import { Notice } from "../_ui/notice";
import { runApiPath, withQuery } from "../_ui/paths";
import { useLoaded } from "../_ui/use-loaded";
import { Chat } from "./chat";

interface ConversationPreviewProps {
  run: { project: string; id: string };
  thread?: boolean;
  /** Where the link's creator can say that the graph has no breakpoints. */
  noBreakpoints?: { checked: boolean; onChange: (checked: boolean) => void };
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

function Drafts({ noBreakpoints }: Pick<ConversationPreviewProps, "noBreakpoints">): ReactElement {
  return (
    <Notice tone="warn" className="mb-3">
      Only you see this note. This graph’s trace may not tell a reply from a draft that waits at{" "}
      <code>interrupt_before</code> or <code>interrupt_after</code>.
      {noBreakpoints ? (
        <div className="mt-2">
          <Checkbox
            label="It uses neither: show its replies"
            checked={noBreakpoints.checked}
            onChange={({ target }) => noBreakpoints.onChange(target.checked)}
          />
        </div>
      ) : (
        " A link shows such a reply only if its creator confirms that the graph uses neither."
      )}
    </Notice>
  );
}

const DOUBTS = { user: "a prompt or added context", assistant: "a draft, a review or data" };

function Unclear({ conversation: { turns } }: { conversation: ConversationView }): ReactElement | null {
  const roles = turns.filter(({ missing }) => missing === "unclear").map(({ role }) => role);
  if (roles.length === 0) return null;
  return (
    <Notice tone="warn" className="mb-3">
      Only you see this note. The link withholds {plural(roles.length, "message")} that may hold{" "}
      {[...new Set(roles)].map((role) => DOUBTS[role]).join(", or ")}. Trace a function that takes only the user’s words
      and returns only the reply. Even then, JSON or a <code>Context:</code> line may be withheld.
    </Notice>
  );
}

/** What a conversation link to the run would read. */
export function ConversationPreview({ run, thread, noBreakpoints, className }: ConversationPreviewProps): ReactElement {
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
          <Unclear conversation={value} />
          {value.may_have_drafts && <Drafts noBreakpoints={noBreakpoints} />}
          <Chat conversation={{ ...value, turns: turnsForLink(value.turns, noBreakpoints?.checked ?? false) }} />
        </>
      )}
    </div>
  );
}
