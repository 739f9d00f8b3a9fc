import clsx from "clsx";
import { useMemo, useState, type ReactElement } from "react";
import { formatCount } from "@/app/_ui/format";
import { plainOutput } from "@/lib/outline/conversation/terminal";
import { wholeCharacters } from "@/lib/outline/tree/playback";

const MORE = 50_000;

export function MoreButton({ onClick, children }: { onClick: () => void; children: string }): ReactElement {
  return (
    <button
      type="button"
      onClick={onClick}
      className="rounded font-sans text-xs font-medium text-accent hover:underline"
    >
      {children}
    </button>
  );
}

/** The first part of a text, and more on request, since laying out megabytes would freeze the page. */
export function useClipped(text: string, first: number): { shown: string; more: ReactElement | null } {
  const [limit, setLimit] = useState(first);
  const shown = wholeCharacters(text.slice(0, limit));
  const more =
    text.length > limit ? (
      <MoreButton
        onClick={() => setLimit(limit + MORE)}
      >{`Show more (${formatCount(text.length - limit)} characters left)`}</MoreButton>
    ) : null;
  return { shown, more };
}

export function LongText({ text, className }: { text: string; className?: string }): ReactElement {
  const { shown, more } = useClipped(
    useMemo(() => plainOutput(text), [text]),
    4000,
  );
  return (
    <div>
      <pre className={clsx("bidi-lines font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap", className)}>
        {shown}
      </pre>
      {more}
    </div>
  );
}
