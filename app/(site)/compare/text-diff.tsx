import { useMemo, useState, type ReactElement } from "react";
import { plural } from "@/app/_ui/format";
import { stretchesOf } from "./changes";

const CONTEXT_LINES = 3;

/** Text that both runs have, with its middle folded away if it is long. */
function Common({ text, open, onOpen }: { text: string; open: boolean; onOpen: () => void }): ReactElement {
  const lines = text.split("\n");
  const folded = lines.length - 2 * CONTEXT_LINES;
  if (open || folded < 4) return <>{text}</>;
  return (
    <>
      {lines.slice(0, CONTEXT_LINES).join("\n")}
      <button
        type="button"
        onClick={onOpen}
        className="my-1 block w-full rounded bg-hover py-0.5 font-sans text-faint hover:text-ink"
      >
        Show {plural(folded, "line")} in common
      </button>
      {lines.slice(-CONTEXT_LINES).join("\n")}
    </>
  );
}

const SIDE = "min-w-0 p-3 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap";

export function TextDiff({
  title,
  left,
  right,
}: {
  title: string;
  left: string | null;
  right: string | null;
}): ReactElement | null {
  const stretches = useMemo(() => stretchesOf(left ?? "", right ?? ""), [left, right]);
  const [open, setOpen] = useState(false);
  if (left === null && right === null) return null;

  const side = (text: string | null, own: "left" | "right"): ReactElement => (
    <div className={SIDE}>
      {text === null && <span className="font-sans text-faint">None</span>}
      {stretches.map(({ [own]: words, isChanged }, at) => {
        if (!isChanged) return <Common key={at} text={words} open={open} onOpen={() => setOpen(true)} />;
        const Mark = own === "right" ? "ins" : "del";
        return (
          words !== "" && (
            <Mark key={at} className={`rounded-xs no-underline ${own === "right" ? "bg-good/22" : "bg-bad/20"}`}>
              {words}
            </Mark>
          )
        );
      })}
    </div>
  );
  const isSame = left === right;
  return (
    <section aria-label={title}>
      <h3 className="mb-1.5 flex text-xs font-medium text-faint">
        <span className="flex-1">{isSame ? `${title}, the same in both` : `${title} of A`}</span>
        {!isSame && <span className="flex-1 pl-px">{title} of B</span>}
      </h3>
      <div className="grid auto-cols-fr grid-flow-col divide-x rounded-lg border bg-sunken">
        {side(left, "left")}
        {!isSame && side(right, "right")}
      </div>
    </section>
  );
}
