import { useRef, useState, type KeyboardEvent, type ReactElement, type ReactNode, type RefObject } from "react";
import { Button } from "@/app/_ui/button";
import { Textarea } from "@/app/_ui/field";
import { Notice } from "@/app/_ui/notice";
import { projectApiPath, withQuery } from "@/app/_ui/paths";
import { useAction } from "@/app/_ui/use-action";
import { useRead } from "@/app/_ui/use-read";
import { mentionedAddress, MENTION } from "@/lib/features/notes/mentions";
import type { Level } from "@/lib/levels/level";
import { useScene } from "../scene";
import { useDraft } from "./use-draft";

const MAX_TEXT = 10_000;
const MOST_OFFERED = 4;
const BEGUN_MENTION = /(?<=^|[\s(])@(\S*)$/;

interface ComposerProps {
  /** Unique in the run. Its draft is kept under it. */
  id: string;
  label: string;
  submit: string;
  /** The level of what is written, which decides who can be mentioned. */
  level: Level;
  initial?: string;
  /** The author of the note that it answers. */
  answers?: string | null;
  onSubmit: (text: string) => Promise<void>;
  /** With it, the box takes the focus, and goes when it is done. */
  onClose?: () => void;
  /** What has the focus once the box has gone. */
  returnTo?: RefObject<HTMLElement | null>;
  /** Beside the button. */
  children?: ReactNode;
}

export function Composer({
  id,
  label,
  submit,
  level,
  initial = "",
  answers,
  onSubmit,
  onClose,
  returnTo,
  children,
}: ComposerProps): ReactElement {
  const { source } = useScene();
  const whole = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const { text, write, discard } = useDraft(id, initial);
  const [caret, setCaret] = useState(0);
  const peoplePath = withQuery(`${projectApiPath(source.project)}/people`, { level });
  const people = useRead<{ people: string[] }>(text.includes("@") || answers ? peoplePath : null).value?.people;
  const typed = BEGUN_MENTION.exec(text.slice(Math.max(0, caret - 300), caret))?.[1];
  const offered =
    typed === undefined || people === undefined
      ? []
      : people.filter((each) => each.startsWith(typed.toLowerCase())).slice(0, MOST_OFFERED);
  const mentions = Array.from(text.matchAll(MENTION), ([, each = ""]) => each);
  const stranger =
    people && offered.length === 0 && mentions.find((each) => mentionedAddress(each, people) === undefined);

  function close(): void {
    // While a note was on its way, its writer may have begun to type elsewhere.
    const { activeElement, body } = document;
    if (activeElement === body || whole.current?.contains(activeElement)) returnTo?.current?.focus();
    // So that the page's keys work again.
    box.current?.blur();
    onClose?.();
  }
  const send = useAction(async () => {
    await onSubmit(text);
    discard();
    close();
  });
  function cancel(): void {
    discard();
    close();
  }
  function mention(email: string): void {
    const { current } = box;
    current?.setRangeText(`${email} `, caret - (typed?.length ?? 0), caret, "end");
    current?.focus();
    write(current?.value ?? text);
    setCaret(current?.selectionStart ?? caret);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey))
      void (text.trim() !== "" && !send.busy && send.run());
    else if ((event.key === "Enter" || event.key === "Tab") && offered[0] !== undefined) mention(offered[0]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  }

  return (
    <div ref={whole} className="flex flex-col gap-2">
      <Textarea
        id={id}
        ref={box}
        rows={2}
        dir="auto"
        aria-label={label}
        placeholder={`${label}. @ mentions someone.`}
        autoFocus={onClose !== undefined}
        maxLength={MAX_TEXT}
        // What was typed now would be neither sent nor kept.
        readOnly={send.busy}
        value={text}
        onChange={({ target }) => {
          write(target.value);
          setCaret(target.selectionStart);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
        className="field-sizing-content max-h-64 min-h-14 resize-none max-sm:text-lg"
      />
      {offered.length > 0 && (
        <div role="group" aria-label="People to mention" className="flex flex-col rounded-md border p-0.5">
          {offered.map((email) => (
            <button
              key={email}
              type="button"
              onClick={() => mention(email)}
              className="truncate rounded px-2 py-1 text-left text-xs first:bg-hover hover:bg-hover"
            >
              {email}
            </button>
          ))}
        </div>
      )}
      {stranger && (
        <p className="text-xs wrap-anywhere text-warn">
          @{stranger} will not be told: no one who can read this note has just that address.
        </p>
      )}
      {answers && people?.includes(answers) === false && (
        <p className="text-xs wrap-anywhere text-warn">{answers} will not be told: this reply is above their level.</p>
      )}
      {send.error && <Notice tone="bad">{send.error}</Notice>}
      <div className="flex items-center justify-end gap-2">
        {children}
        {onClose && (
          <Button size="sm" variant="ghost" onClick={cancel}>
            Cancel
          </Button>
        )}
        <Button
          size="sm"
          variant="primary"
          title="Ctrl+Enter"
          busy={send.busy}
          disabled={text.trim() === ""}
          onClick={() => send.run()}
        >
          {submit}
        </Button>
      </div>
    </div>
  );
}
