"use client";

import Link from "next/link";
import type { ReactElement } from "react";
import type { ListedLink } from "@/lib/access/links/manage";
import { Badge } from "../_ui/badge";
import { Button } from "../_ui/button";
import { LevelBadge } from "../_ui/level-badge";
import { Notice } from "../_ui/notice";
import { runPath } from "../_ui/paths";
import { Td } from "../_ui/table";
import { Time } from "../_ui/time";
import { useAction } from "../_ui/use-action";
import { DAY } from "./durations";
import { TimeOrNever } from "./end-field";
import { ActionCell, ListTable } from "./list-table";
import { useChange } from "./use-change";

const STATES = {
  live: { tone: "good", label: "Live", hint: undefined },
  suspended: {
    tone: "warn",
    label: "Suspended",
    hint: "Its creator’s level, or the project’s limit for links, is too low for it.",
  },
  expired: { tone: "neutral", label: "Expired", hint: undefined },
  revoked: { tone: "neutral", label: "Revoked", hint: undefined },
} as const;

interface LinkTableProps {
  links: readonly ListedLink[];
  show: readonly ("run" | "creator")[];
  onRevoked?: (id: string) => void;
}

export function LinkTable({ links, show, onRevoked }: LinkTableProps): ReactElement {
  const change = useChange();
  const revoke = useAction((id: string) => change("DELETE", `/api/shares/${id}`).then(() => onRevoked?.(id)));
  const [withRun, withCreator] = [show.includes("run"), show.includes("creator")];
  const columns = [withRun && "Run", "Link", withCreator && "Shared by", "Expires", "Last used", ""] as const;
  return (
    <>
      {revoke.error && <Notice tone="bad">{revoke.error}</Notice>}
      <ListTable label="Share links" columns={columns} empty="No share links yet.">
        {links.map((link) => {
          const { tone, label, hint } = STATES[link.state];
          const isLowered = link.level_now !== null && link.level_now !== link.level;
          const isBrief = Date.parse(link.expires_at) - Date.parse(link.created_at) < DAY * 60_000;
          return (
            <tr key={link.id}>
              {withRun && (
                <Td className="max-w-32 truncate sm:max-w-56">
                  <Link
                    href={runPath({ project: link.project, id: link.run })}
                    prefetch={false}
                    className="hover:underline"
                  >
                    <span className="text-faint">{link.project} / </span>
                    {link.run}
                  </Link>
                </Td>
              )}
              <Td className="py-2">
                {link.label && <span className="mb-1 block font-medium wrap-anywhere">{link.label}</span>}
                <span className="flex items-center gap-1.5" title={`Link ${link.id}`}>
                  <Badge tone={tone} title={hint}>
                    {label}
                  </Badge>
                  {link.view === "run" ? (
                    <LevelBadge level={link.level_now ?? link.level} />
                  ) : (
                    <Badge>{link.thread ? "Thread’s conversation" : "Conversation"}</Badge>
                  )}
                </span>
                {isLowered && <span className="block text-xs text-faint">Lowered from {link.level}</span>}
                {link.no_breakpoints && <span className="block text-xs text-faint">Confirmed: no breakpoints</span>}
                {link.signed_in_only && (
                  <span className="block text-xs text-faint wrap-anywhere">
                    {link.people ? `Only ${link.people.join(", ")}` : "Signed-in people only"}
                  </span>
                )}
              </Td>
              {withCreator && (
                <Td className={withRun ? "max-w-64 truncate" : "max-w-36 truncate"} title={link.creator}>
                  {link.creator}
                </Td>
              )}
              <Td className="text-muted">
                <Time at={link.expires_at} format={isBrief ? "short" : "date"} />
              </Td>
              <Td className="text-muted">
                <TimeOrNever at={link.last_used_at} format={withRun ? "full" : "short"} />
              </Td>
              <ActionCell>
                {(link.state === "live" || link.state === "suspended") && (
                  <Button size="sm" variant="ghost" disabled={revoke.busy} onClick={() => revoke.run(link.id)}>
                    Revoke
                  </Button>
                )}
              </ActionCell>
            </tr>
          );
        })}
      </ListTable>
    </>
  );
}
