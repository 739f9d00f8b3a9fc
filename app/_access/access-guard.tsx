"use client";

import { catchError, type ErrorInfo } from "next/error";
import { usePathname, useRouter } from "next/navigation";
import { useState, useTransition, type ReactElement, type ReactNode } from "react";
import { hasLostAccess, type AccessSnapshot } from "@/lib/access/snapshot";
import { AccessChangesContext, type AccessChanges } from "../_ui/access-changes";
import { Logo } from "../_ui/logo";
import { Frame } from "../_ui/shell/shell";
import ErrorPage from "../error";
import { AccessEnded } from "./access-ended";
import { isSameAccess, useCurrentAccess } from "./use-current-access";

interface AccessGuardProps {
  /** The access under which the server rendered the page. */
  access: AccessSnapshot;
  /** A share link's token. */
  share?: string;
  children: ReactNode;
}

interface History extends AccessChanges {
  access: AccessSnapshot;
  /** A new one mounts the page afresh, so that it holds nothing from before. */
  mount: number;
}

// The root's boundary would take the guard away with the page, which a change of access can fail while it renders.
const PageBoundary = catchError((_: object, { error }: ErrorInfo) => <ErrorPage error={error as Error} />);

function after({ access: before, count, loss, mount }: History, access: AccessSnapshot, path: string): History {
  const changed = { access, count: count + 1 };
  if (hasLostAccess(before, access)) return { ...changed, loss: { of: "access", path }, mount: mount + 1 };
  // The page may say that access has ended, and Next keeps that until it is mounted again.
  if (hasLostAccess(access, before))
    return { ...changed, loss: null, mount: loss?.of === "access" && loss.path === path ? mount + 1 : mount };
  return { ...changed, loss: { of: "runs", path }, mount };
}

/**
 * Makes any page follow a change of access or a deletion, with no help from the page. A loss takes it off the screen at
 * once. After every change the server renders it again, and `useLoaded` loads again.
 */
export function AccessGuard({ access, share, children }: AccessGuardProps): ReactElement {
  const router = useRouter();
  const path = usePathname();
  const [isRefreshing, startRefresh] = useTransition();
  const current = useCurrentAccess(access, share, () => isRefreshing || startRefresh(() => router.refresh()));
  const [history, setHistory] = useState<History>({ access, count: 0, loss: null, mount: 0 });
  if (!isSameAccess(history.access, access)) setHistory(after(history, access, path));

  if ("ended" in current) return <AccessEnded end={current.ended} wasOpen />;
  if (hasLostAccess(access, current)) {
    return (
      <Frame bar={<Logo compact />}>
        <p role="status" className="p-6 text-center text-muted">
          Your access has changed. Loading this page again…
        </p>
      </Frame>
    );
  }
  return (
    <AccessChangesContext value={history}>
      <PageBoundary key={history.mount}>{children}</PageBoundary>
    </AccessChangesContext>
  );
}
