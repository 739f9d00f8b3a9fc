"use client";

import clsx from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { Tabs as Primitive } from "radix-ui";
import type { ComponentProps, ReactElement } from "react";

const BAR = "flex shrink-0 gap-4 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]";
const TAB =
  "flex h-9 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-faint -outline-offset-2 " +
  // Room for the ring, which would otherwise be drawn through the first and last letters.
  "focus-visible:-mx-1.5 focus-visible:rounded-md focus-visible:px-1.5 " +
  "hover:text-ink aria-selected:border-ink aria-selected:text-ink aria-[current=page]:border-ink aria-[current=page]:text-ink";

export function Tabs(props: ComponentProps<typeof Primitive.Root>): ReactElement {
  return <Primitive.Root {...props} />;
}

/** Sideways only, since the bar may be far down the page. */
function revealChosen(bar: HTMLElement | null): void {
  const tab = bar?.querySelector("[aria-selected=true]");
  if (bar && tab) bar.scrollLeft += Math.max(0, tab.getBoundingClientRect().right - bar.getBoundingClientRect().right);
}

export function TabList({ className, ...rest }: ComponentProps<typeof Primitive.List>): ReactElement {
  return <Primitive.List ref={revealChosen} {...rest} className={clsx(BAR, className)} />;
}

export function Tab(props: ComponentProps<typeof Primitive.Trigger>): ReactElement {
  return <Primitive.Trigger {...props} className={TAB} />;
}

export function TabPanel({ className, ...rest }: ComponentProps<typeof Primitive.Content>): ReactElement {
  return <Primitive.Content {...rest} className={clsx("-outline-offset-2", className)} />;
}

interface LinkTabsProps {
  label: string;
  links: readonly { href: string; label: string }[];
  className?: string;
}

function reveal(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Tabs that are pages. The current one is the longest address that the path begins with. */
export function LinkTabs({ label, links, className }: LinkTabsProps): ReactElement {
  const path = `${usePathname()}/`;
  const [current] = links
    .filter(({ href }) => path.startsWith(`${href}/`))
    .sort((a, b) => b.href.length - a.href.length);
  return (
    <nav aria-label={label} className={clsx(BAR, className)}>
      {links.map((link) => (
        <Link
          key={link.href}
          href={link.href}
          prefetch={false}
          aria-current={link === current ? "page" : undefined}
          ref={link === current ? reveal : undefined}
          className={TAB}
        >
          {link.label}
        </Link>
      ))}
    </nav>
  );
}
