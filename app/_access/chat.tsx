"use client";

import clsx from "clsx";
import type { ReactElement } from "react";
import type { ConversationView } from "@/lib/features/conversation/view";
import { Markdown } from "../_run/content/markdown";

type Turn = ConversationView["turns"][number];

const STATES: Record<ConversationView["state"], string | null> = {
  not_begun: "The conversation has not begun yet.",
  working: "The assistant is working…",
  waiting: "The assistant is waiting for a decision.",
  stalled: "The assistant has stopped responding.",
  ended: null,
};

function gapOf({ role, missing }: Turn): string {
  if (missing === "no_reply") return "The assistant stopped without a reply.";
  if (missing === "unclear") return "This message is not shown, since it may hold the assistant’s internal text.";
  if (missing === "may_be_draft") return "This reply is not shown, since it may not be final.";
  return `This ${role === "user" ? "message" : "reply"} was ${missing === "erased" ? "erased" : "not recorded"}.`;
}

function Bubble({ turn }: { turn: Turn }): ReactElement {
  const isUser = turn.role === "user";
  return (
    <li
      className={clsx(
        "min-w-0 wrap-anywhere",
        isUser && "max-w-[85%] self-end rounded-2xl rounded-br-md bg-accent-soft px-3.5 py-2",
      )}
    >
      <span className="sr-only">{isUser ? "User: " : "Assistant: "}</span>
      {turn.text === null ? (
        <p className="text-faint italic">{gapOf(turn)}</p>
      ) : isUser ? (
        <p dir="auto" className="whitespace-pre-wrap">
          {turn.text}
        </p>
      ) : (
        <Markdown text={turn.text} />
      )}
    </li>
  );
}

/** A conversation as its end user knows it. */
export function Chat({ conversation }: { conversation: ConversationView }): ReactElement {
  const { turns, state, truncated, may_lack_turns: mayLackTurns } = conversation;
  return (
    <div className="flex flex-col gap-4 text-base">
      {truncated && <p className="text-center text-xs text-faint">Some earlier messages are not shown.</p>}
      <ol aria-label="Messages" aria-live="polite" className="flex flex-col gap-4 empty:hidden">
        {turns.map((turn, index) => (
          <Bubble key={index} turn={turn} />
        ))}
      </ol>
      {mayLackTurns && <p className="text-center text-xs text-faint">Some messages may not be shown here.</p>}
      <p role="status" className="flex items-center gap-2 text-muted empty:hidden">
        {state === "working" && <span aria-hidden className="size-2 animate-pulse rounded-full bg-accent-solid" />}
        {STATES[state]}
      </p>
    </div>
  );
}
