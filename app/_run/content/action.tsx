import clsx from "clsx";
import { diffLines } from "diff";
import { useMemo, useState, type ReactElement } from "react";
import { plural } from "@/app/_ui/format";
import type { Action, Edit } from "@/lib/outline/coding/action";
import { Block, Well } from "./block";
import { LongText, MoreButton } from "./long-text";

const FIRST_LINES = 200;
const LONGEST_LINE = 2000;
const TIME_LIMIT_MS = 100;
const LOOKS: Partial<Record<string, string>> = { "+": "bg-good-soft", "-": "bg-bad-soft", "@": "text-faint" };

function linesOf(edit: Edit): string[] {
  if ("lines" in edit) return edit.lines;
  const changes = diffLines(edit.before, edit.after, { timeout: TIME_LIMIT_MS, ignoreNewlineAtEof: true }) ?? [
    { value: edit.before, added: false, removed: true },
    { value: edit.after, added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) =>
    value
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
}

function Diff({ edit }: { edit: Edit }): ReactElement {
  const lines = useMemo(() => linesOf(edit), [edit]);
  const [limit, setLimit] = useState(FIRST_LINES);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <figure
      aria-label={`Changes to ${edit.path}`}
      className="min-w-0 overflow-hidden rounded-lg border font-mono text-xs/5"
    >
      <figcaption className="flex gap-2 border-b bg-sunken px-3 py-1">
        <span className="min-w-0 flex-1 font-medium wrap-anywhere">{edit.path}</span>
        <span className="font-sans text-faint">{edit.note}</span>
        <span className="text-good">+{count("+")}</span>
        <span className="text-bad">-{count("-")}</span>
      </figcaption>
      {lines.slice(0, limit).map((line, at) => (
        <div key={at} className={clsx("flex gap-2 px-3 wrap-anywhere whitespace-pre-wrap", LOOKS[line.charAt(0)])}>
          <span className="shrink-0 text-faint select-none">{line.charAt(0)}</span>
          {line.length > LONGEST_LINE ? <LongText text={line.slice(1)} /> : <span>{line.slice(1)}</span>}
        </div>
      ))}
      {lines.length > limit && (
        <p className="px-3 py-1">
          <MoreButton
            onClick={() => setLimit(limit + 10 * FIRST_LINES)}
          >{`Show more (${plural(lines.length - limit, "line")} left)`}</MoreButton>
        </p>
      )}
    </figure>
  );
}

/** What a coding agent's tool was asked to do, as a programmer would see it done. */
export default function ActionView({ action }: { action: Exclude<Action, { type: "read" }> }): ReactElement {
  if (action.type === "edit") {
    return (
      <div className="mt-1 flex flex-col gap-2">
        {action.edits.map((edit, at) => (
          <Diff key={at} edit={edit} />
        ))}
      </div>
    );
  }
  return (
    <Block title="Command" copy={action.command}>
      <Well>
        <LongText text={action.command} className="font-medium before:text-faint before:content-['$_']" />
      </Well>
    </Block>
  );
}
