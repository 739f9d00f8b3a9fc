import clsx from "clsx";
import { useMemo, type ReactElement, type ReactNode } from "react";
import { CopyButton } from "@/app/_ui/copy-button";
import { CutAtEnd } from "@/app/_ui/one-line";
import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { JsonTree } from "./json-tree";
import { LongText } from "./long-text";

export function copyOf(value: Json): () => string {
  return () => (typeof value === "string" ? value : stringifyJson(value, 2));
}

interface BlockProps {
  title: string;
  aside?: ReactNode;
  copy?: Json;
  children: ReactNode;
}

/** A titled part of a pane. */
export function Block({ title, aside, copy, children }: BlockProps): ReactElement {
  return (
    <section className="group/block min-w-0">
      <div className="flex h-7 items-center gap-2 text-xs text-faint">
        <h3 className="truncate font-medium">
          <CutAtEnd>{title}</CutAtEnd>
        </h3>
        {aside}
        {copy !== undefined && (
          <CopyButton
            text={copyOf(copy)}
            label={`Copy ${title.toLowerCase()}`}
            className="-mr-1.5 ml-auto opacity-0 group-hover/block:opacity-100 focus-visible:opacity-100 pointer-coarse:opacity-100"
          />
        )}
      </div>
      {children}
    </section>
  );
}

export function Blank(): ReactElement {
  return <p className="text-faint italic">Blank</p>;
}

export function Divider({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="flex items-center gap-3 text-xs text-faint before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
      {children}
    </div>
  );
}

export function Well({ bad, children }: { bad?: boolean; children: ReactNode }): ReactElement {
  return (
    <div className={clsx("min-w-0 rounded-lg border px-3 py-2", bad ? "border-bad/25 bg-bad-soft" : "bg-sunken")}>
      {children}
    </div>
  );
}

/** Text as it is, and anything else as a tree. So is text that holds JSON, as tools often return. */
export function Value({ value }: { value: Json }): ReactElement {
  const shown = useMemo(
    () => (typeof value === "string" && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value),
    [value],
  );
  if (shown === "") return <p className="text-xs text-faint">Empty</p>;
  return typeof shown === "string" ? <LongText text={shown} /> : <JsonTree value={shown} />;
}

export function ValueBlock({ title, value }: { title: string; value: Json }): ReactElement {
  return (
    <Block title={title} copy={value}>
      <Well>
        <Value value={value} />
      </Well>
    </Block>
  );
}
