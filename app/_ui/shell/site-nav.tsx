"use client";

import clsx from "clsx";
import { Box, Boxes, ChevronDown, ChevronsUpDown } from "lucide-react";
import Link from "next/link";
import { useParams, usePathname, useSearchParams } from "next/navigation";
import type { ComponentProps, ReactElement } from "react";
import type { Level } from "@/lib/levels/level";
import { LevelBadge } from "../level-badge";
import { Menu, MenuItem, MenuSeparator } from "../menu";
import { RUNS, SECTIONS, type SiteSection } from "./sections";

export interface ShellProject {
  /** As it stands in addresses. */
  name: string;
  level: Level;
}

const ENTRY =
  "flex h-7 items-center gap-1.5 rounded-md px-1.5 font-medium whitespace-nowrap -outline-offset-2 hover:text-ink sm:px-2.5";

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

/** It takes the name of the page that is open, if that is one of those under it. */
function MoreButton({ section, ...rest }: ComponentProps<"button"> & { section?: SiteSection }): ReactElement {
  const { place = "bar", label } = section ?? {};
  const look = {
    bar: "text-muted",
    "wide bar": "text-muted max-sm:bg-ink/7 max-sm:text-ink",
    more: "bg-ink/7 text-ink",
  };
  return (
    <button type="button" {...rest} className={clsx(ENTRY, look[place])}>
      <span className={clsx(place === "more" && "sr-only", place === "wide bar" && "max-sm:sr-only")}>More</span>
      {place !== "bar" && <span className={clsx(place === "wide bar" && "sm:hidden")}> {label}</span>}
      <ChevronDown className="size-3 shrink-0 text-faint" />
    </button>
  );
}

export function SiteNav({ projects, admin }: { projects: readonly ShellProject[]; admin: boolean }): ReactElement {
  const path = usePathname();
  const inPath = useParams<{ project?: string }>().project;
  const inQuery = useSearchParams().get("project");
  const chosen = projects.length === 1 ? projects[0] : projects.find(({ name }) => name === (inPath ?? inQuery));
  const section = SECTIONS.find(({ pattern }) => pattern.test(path));
  const linked = chosen ?? projects[0];
  function hrefOf(each: SiteSection): string {
    const isForAll = chosen === undefined || (each === RUNS && projects.length === 1);
    return (isForAll && each.everywhere) || each.href(linked?.name ?? "");
  }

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
            <MenuItem icon={Boxes} href={section?.everywhere ?? "/"}>
              All projects
            </MenuItem>
            <MenuSeparator />
            {projects.map(({ name, level }) => (
              <MenuItem key={name} icon={Box} href={(section ?? RUNS).href(name)}>
                <span className="mr-4 flex-1 truncate">{name}</span>
                <LevelBadge level={level} />
              </MenuItem>
            ))}
          </Menu>
        </>
      )}
      {SECTIONS.filter(({ place }) => place !== "more").map(
        (each) =>
          (linked || each === RUNS) && (
            <NavLink
              key={each.label}
              href={hrefOf(each)}
              current={section === each}
              className={clsx(each === RUNS && "sm:ml-2", each.place === "wide bar" && "max-sm:hidden")}
            >
              {each.label}
            </NavLink>
          ),
      )}
      {linked && (
        <Menu trigger={<MoreButton section={section} />}>
          {SECTIONS.filter(({ place, adminsOnly }) => place !== "bar" && (admin || !adminsOnly)).map((each) => (
            <MenuItem
              key={each.label}
              icon={each.icon}
              href={hrefOf(each)}
              className={clsx(each.place === "wide bar" && "sm:hidden")}
            >
              {each.label}
            </MenuItem>
          ))}
        </Menu>
      )}
      {admin && (
        <NavLink href="/admin" current={path.startsWith("/admin")} className="max-sm:hidden">
          Admin
        </NavLink>
      )}
    </nav>
  );
}
