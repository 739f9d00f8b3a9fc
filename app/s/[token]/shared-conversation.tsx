"use client";

import { useEffect, useRef, type ReactElement } from "react";
import { Chat } from "@/app/_access/chat";
import { LoadingLines } from "@/app/_run/content/absent";
import { api } from "@/app/_ui/api";
import { Notice } from "@/app/_ui/notice";
import { runApiPath, withQuery } from "@/app/_ui/paths";
import { useLoaded } from "@/app/_ui/use-loaded";
import { useRepeat } from "@/app/_ui/use-repeat";
import type { ConversationView } from "@/lib/features/conversation/view";
import type { SharedProps } from "./shared-run";

const LIVE_CHECK_MS = 800;
// A thread may go on at any time.
const ENDED_CHECK_MS = 2500;
const NEAR_END_PX = 80;

export function SharedConversation({ project, id, token, embedded }: SharedProps): ReactElement {
  const path = withQuery(`${runApiPath({ project, id })}/conversation`, { share: token });
  const { value, loading, error, retry } = useLoaded(path, (signal) =>
    api<ConversationView>("GET", path, undefined, signal),
  );
  useRepeat(loading || error ? null : value?.state === "ended" ? ENDED_CHECK_MS : LIVE_CHECK_MS, retry);

  // It follows the end of the conversation, until the reader scrolls away from there.
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const turns = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const follow = new ResizeObserver(
      () => isAtEnd.current && scroller.current?.scrollTo(0, scroller.current.scrollHeight),
    );
    if (turns.current) follow.observe(turns.current);
    return () => follow.disconnect();
  }, []);

  return (
    <div
      ref={scroller}
      tabIndex={0}
      onScroll={({ currentTarget: box }) =>
        (isAtEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX)
      }
      className="h-full overflow-y-auto -outline-offset-2"
    >
      <div ref={turns} className={embedded ? "mx-auto max-w-2xl p-4" : "mx-auto max-w-2xl px-4 py-6 sm:py-10"}>
        <h1 className={embedded ? "sr-only" : "mb-6 border-b pb-3 text-lg font-semibold tracking-tight"}>
          Conversation
        </h1>
        {value === undefined ? !error && <LoadingLines /> : <Chat conversation={value} />}
        {error && (
          <Notice tone="warn" className="mt-4">
            The conversation cannot be read just now.
          </Notice>
        )}
      </div>
    </div>
  );
}
