"use client";

import clsx from "clsx";
import { CheckCheck, Inbox as InboxIcon } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Inbox, InboxKind } from "@/lib/access/inbox";
import { useAccessChanges } from "../access-changes";
import { api } from "../api";
import { buttonClass } from "../button";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "../menu";
import { runPath } from "../paths";
import { Time } from "../time";
import { useWhileVisible } from "../use-while-visible";

const REST_MS = 4000;

type Item = Inbox["items"][number];

const toNote = ({ project, run, subject }: Item): string => runPath({ project, id: run }, { note: subject });
const toRun = ({ project, run }: Item): string => runPath({ project, id: run });
// With only a fragment, an open list of requests would not be read again, and would lack this one.
const toRequest = ({ subject }: Item): string => `/requests?id=${subject}#${subject}`;

const KINDS: Record<InboxKind, { did: string; href(item: Item): string }> = {
  mention: { did: "mentioned you", href: toNote },
  reply: { did: "replied", href: toNote },
  access_request: { did: "asks to see a run", href: toRequest },
  access_approved: { did: "approved your request", href: toRun },
  access_declined: { did: "declined your request", href: toRun },
};

function Entry({ item, onOpen }: { item: Item; onOpen(): void }): ReactElement {
  const { did, href } = KINDS[item.kind];
  return (
    <MenuItem href={href(item)} onSelect={onOpen}>
      <span className={clsx("mt-2 size-1.5 shrink-0 self-start rounded-full", !item.read && "bg-accent-solid")} />
      <span className={clsx("w-64 min-w-0 py-0.5 wrap-anywhere", item.read && "text-muted")}>
        {!item.read && <span className="sr-only">Unread: </span>}
        <span className="font-medium">{item.actor}</span> {did}
        {item.text && <span className="line-clamp-2 text-muted">{item.text}</span>}
        <span className="block truncate text-xs text-faint">
          <Time at={item.created_at} format="short" /> · {item.project}
        </span>
      </span>
    </MenuItem>
  );
}

export function InboxMenu(): ReactElement {
  const [{ unread, items }, setInbox] = useState<Inbox>({ unread: 0, items: [] });
  const load = async (signal?: AbortSignal): Promise<void> =>
    setInbox(await api("GET", "/api/inbox", undefined, signal));
  useWhileVisible(load, REST_MS, String(useAccessChanges().count));
  // If it fails, the items stay unread, which is true.
  const markRead = (ids?: string[]): void =>
    void api("POST", "/api/inbox/read", { ids })
      .then(() => load())
      .catch(() => {});

  const trigger = (
    <button
      type="button"
      aria-label={unread > 0 ? `Inbox, ${unread} unread` : "Inbox"}
      className={buttonClass({ variant: "ghost", size: "square", className: "relative ml-auto [&_svg]:size-4" })}
    >
      <InboxIcon />
      {unread > 0 && (
        <span className="absolute -top-0.5 -right-1 h-4 min-w-4 rounded-full bg-accent-solid px-1 text-2xs/4 font-semibold text-white tabular-nums">
          {unread > 99 ? "99+" : unread}
        </span>
      )}
    </button>
  );
  return (
    <Menu trigger={trigger} align="end">
      <MenuLabel>Inbox</MenuLabel>
      {items.length === 0 && (
        <MenuItem disabled>
          <span className="w-64 py-2">Nothing yet. Mentions, replies and access requests come here.</span>
        </MenuItem>
      )}
      {items.map((item) => (
        <Entry key={item.id} item={item} onOpen={() => markRead([item.id])} />
      ))}
      {unread > 0 && (
        <>
          <MenuSeparator />
          <MenuItem icon={CheckCheck} onSelect={() => markRead()}>
            Mark all as read
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
