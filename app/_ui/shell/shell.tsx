import Link from "next/link";
import type { ReactElement, ReactNode } from "react";
import { Logo } from "../logo";
import { AccountMenu, type ShellUser } from "./account-menu";
import { homeOf } from "./home";
import { InboxMenu } from "./inbox-menu";
import { SiteNav, type ShellProject } from "./site-nav";

/** A bar above the page. The page scrolls inside `main`, and can fill it with `h-full`. */
export function Frame({
  bar,
  notice,
  children,
}: {
  bar: ReactNode;
  notice?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="flex h-dvh flex-col">
      <a href="#content" className="floating fixed -top-12 left-2 px-3 py-1.5 opacity-0 focus:top-2 focus:opacity-100">
        Skip to content
      </a>
      <header className="flex h-12 shrink-0 items-center gap-1.5 px-3 sm:gap-3 sm:px-4">{bar}</header>
      {notice}
      <main
        id="content"
        tabIndex={-1}
        className="relative min-h-0 flex-1 overflow-y-auto border-t bg-surface shadow-control outline-none sm:mx-2 sm:mb-2 sm:rounded-xl sm:border"
      >
        {children}
      </main>
    </div>
  );
}

interface ShellProps {
  user: ShellUser;
  /** The projects in which the user has a level. */
  projects: readonly ShellProject[];
  notice?: ReactNode;
  children: ReactNode;
}

export function Shell({ user, projects, notice, children }: ShellProps): ReactElement {
  const bar = (
    <>
      <Link href={homeOf(projects)} prefetch={false} className="flex shrink-0 rounded-md">
        <Logo compact />
      </Link>
      <SiteNav projects={projects} admin={user.admin} />
      <InboxMenu />
      <AccountMenu user={user} />
    </>
  );
  return (
    <Frame bar={bar} notice={notice}>
      {children}
    </Frame>
  );
}
