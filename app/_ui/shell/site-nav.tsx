"use client";

import clsx from "clsx";
import { Box, Boxes, ChevronsUpDown } from "lucide-react";
import Link from "next/link";
import { useParams, usePathname, useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import type { Level } from "@/lib/levels/level";
import { LevelBadge } from "../level-badge";
import { Menu, MenuItem, MenuSeparator } from "../menu";
import { projectPath, withQuery } from "../paths";

export interface ShellProject {
  /** As it stands in addresses. */
  name: string;
  level: Level;
}

const ENTRY =
  "flex h-7 items-center gap-1.5 rounded-md px-1.5 font-medium whitespace-nowrap -outline-offset-2 hover:text-ink sm:px-2.5";

const SECTIONS = [
  {
    label: "Runs",
    pattern: /^\/($|compare$|p\/[^/]+\/runs\/)/,
    href: (project: string) => withQuery("/", { project }),
  },
  { label: "Overview", pattern: /^\/p\/[^/]+$/, href: projectPath },
  { label: "Connect", pattern: /^\/p\/[^/]+\/connect$/, href: (project: string) => `${projectPath(project)}/connect` },
  { label: "Privacy", pattern: /^\/p\/[^/]+\/privacy$/, href: (project: string) => `${projectPath(project)}/privacy` },
] as const;

function NavLink({
  href,
  current,
  className,
  children,
}: {
  href: string;
  current: boolean;
  className?: string;
  children: string;
}): ReactElement {
  return (
    <Link
      href={href}
      prefetch={false}
      aria-current={current ? "page" : undefined}
      className={clsx(ENTRY, current ? "bg-ink/7 text-ink" : "text-muted", className)}
    >
      {children}
    </Link>
  );
}

export function SiteNav({ projects, admin }: { projects: readonly ShellProject[]; admin: boolean }): ReactElement {
  const path = usePathname();
  const inPath = useParams<{ project?: string }>().project;
  const inQuery = useSearchParams().get("project");
  const chosen = projects.length === 1 ? projects[0] : projects.find(({ name }) => name === (inPath ?? inQuery));
  const [runs] = SECTIONS;
  const section = SECTIONS.find(({ pattern }) => pattern.test(path));
  const linked = chosen ?? projects[0];

  const switcher = (
    <button type="button" className={clsx(ENTRY, "min-w-10 hover:bg-ink/5")}>
      <span className="sr-only">Project: </span>
      <span className="max-w-48 truncate">{chosen?.name ?? "All projects"}</span>
      <ChevronsUpDown className="size-3 shrink-0 text-faint" />
    </button>
  );
  return (
    <nav
      aria-label="Site"
      className="relative flex min-w-0 items-center overflow-x-auto [scrollbar-width:none] sm:gap-0.5"
    >
      {projects.length > 0 && (
        <>
          <span aria-hidden className="mr-1.5 h-4 w-px rotate-12 bg-line-strong max-sm:hidden" />
          <Menu trigger={switcher}>
            <MenuItem icon={Boxes} href="/">
              All projects
            </MenuItem>
            <MenuSeparator />
            {projects.map(({ name, level }) => (
              <MenuItem key={name} icon={Box} href={(section ?? runs).href(name)}>
                <span className="mr-4 flex-1 truncate">{name}</span>
                <LevelBadge level={level} />
              </MenuItem>
            ))}
          </Menu>
        </>
      )}
      <NavLink
        href={chosen && projects.length > 1 ? runs.href(chosen.name) : "/"}
        current={section === runs}
        className="sm:ml-2"
      >
        {runs.label}
      </NavLink>
      {linked &&
        SECTIONS.slice(1).map((each) => (
          <NavLink key={each.label} href={each.href(linked.name)} current={section === each}>
            {each.label}
          </NavLink>
        ))}
      {admin && (
        <NavLink href="/admin" current={path.startsWith("/admin")} className="max-sm:hidden">
          Admin
        </NavLink>
      )}
    </nav>
  );
}
