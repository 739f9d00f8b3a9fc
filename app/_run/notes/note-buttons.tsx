import { Gauge, MessageSquare, Pin, PinOff, Star } from "lucide-react";
import type { ReactElement } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "@/app/_ui/button";
import { plural } from "@/app/_ui/format";
import { MenuItem } from "@/app/_ui/menu";
import { Notice } from "@/app/_ui/notice";
import { useAction } from "@/app/_ui/use-action";
import { useKeys } from "@/app/_ui/use-keys";
import { messageOf } from "@/lib/errors/refusal";
import { useScene } from "../scene";
import { NOTE_BOX, NOTES_BUTTON } from "./notes-pane";
import { SCORE_BOX } from "./score-form";
import { giveVerdict } from "./scores";
import { useAnnotations, type Annotations } from "./use-annotations";

function Buttons({ annotations }: { annotations: Annotations }): ReactElement {
  const { source, address, setAddress } = useScene();
  const { marks, openNotes, scores, change } = annotations;
  const act = useAction((work: () => Promise<void>) => work());
  const star = (): void => void act.run(() => change(marks?.starred ? "DELETE" : "PUT", "/star"));
  function open(box?: string): void {
    flushSync(() => setAddress({ note: address.note ?? "all" }));
    document.getElementById(box ?? "")?.focus();
  }
  function judge(value: boolean): void {
    open();
    void act.run(() => giveVerdict(annotations, value));
  }
  const scoring = { s: () => open(SCORE_BOX), "+": () => judge(true), "=": () => judge(true), "-": () => judge(false) };
  useKeys({ n: () => open(NOTE_BOX), "*": star, ...(source.level !== "names" && scoring) });

  const count = [...openNotes.values()].flat().length;
  return (
    <>
      <IconButton
        icon={Star}
        label="Star"
        aria-pressed={marks?.starred ?? false}
        onClick={star}
        className="aria-pressed:bg-transparent! aria-pressed:text-warn! aria-pressed:[&_svg]:fill-current"
      />
      <Button
        id={NOTES_BUTTON}
        size="sm"
        icon={MessageSquare}
        aria-expanded={address.note !== null}
        onClick={() => setAddress({ note: address.note === null ? "all" : null })}
      >
        <span className="max-md:sr-only">Notes</span>
        {count > 0 && <span className="rounded-full bg-accent-soft px-1.5 text-accent tabular-nums"> {count}</span>}
        {scores.length > 0 && (
          <span
            role="img"
            aria-label={plural(scores.length, "score")}
            title={plural(scores.length, "score")}
            className="flex items-center gap-0.5 text-muted tabular-nums"
          >
            <Gauge />
            {scores.length}
          </span>
        )}
      </Button>
      {act.error && (
        <Notice tone="bad" className="fixed right-4 bottom-16 z-50 max-w-sm shadow-float">
          {act.error}
        </Notice>
      )}
    </>
  );
}

export function NoteButtons(): ReactElement | null {
  const annotations = useAnnotations();
  return annotations && <Buttons annotations={annotations} />;
}

export function KeepItem(): ReactElement | null {
  const annotations = useAnnotations();
  if (!annotations?.reader.admin || annotations.marks === undefined) return null;
  const { kept } = annotations.marks;
  return (
    <MenuItem
      icon={kept ? PinOff : Pin}
      onSelect={() =>
        annotations.change(kept ? "DELETE" : "PUT", "/keep").catch((error: unknown) => alert(messageOf(error)))
      }
    >
      {kept ? "Stop keeping it past retention" : "Keep it past retention"}
    </MenuItem>
  );
}
