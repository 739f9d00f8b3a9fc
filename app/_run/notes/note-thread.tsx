import clsx from "clsx";
import copy from "copy-to-clipboard";
import { Check, Ellipsis, Link2, Pencil, RotateCcw, Trash2 } from "lucide-react";
import { useEffect, useRef, useState, type ReactElement } from "react";
import { Badge } from "@/app/_ui/badge";
import { Button } from "@/app/_ui/button";
import { LevelBadge } from "@/app/_ui/level-badge";
import { Menu, MenuItem } from "@/app/_ui/menu";
import { Notice } from "@/app/_ui/notice";
import { runPath } from "@/app/_ui/paths";
import { Time } from "@/app/_ui/time";
import { useAction } from "@/app/_ui/use-action";
import { MENTION } from "@/lib/features/notes/mentions";
import type { NoteView } from "@/lib/reader/annotation-views";
import { useScene } from "../scene";
import { Composer } from "./composer";
import { highestNoteLevel, LevelChoice } from "./level-choice";
import { StepLink } from "./step-link";
import type { Annotations } from "./use-annotations";

function NoteText({ text }: { text: string }): ReactElement {
  if (text === "") return <p className="text-faint italic">This note was deleted.</p>;
  return (
    <p dir="auto" className="bidi-lines wrap-anywhere whitespace-pre-wrap">
      {text.split(MENTION).map((part, at) =>
        at % 2 === 0 ? (
          part
        ) : (
          <span key={at} className="font-medium text-accent">
            @{part}
          </span>
        ),
      )}
    </p>
  );
}

function Note({ note, annotations: { reader, change } }: { note: NoteView; annotations: Annotations }): ReactElement {
  const { source } = useScene();
  const [isEditing, setIsEditing] = useState(false);
  const more = useRef<HTMLButtonElement>(null);
  const remove = useAction(() => change("DELETE", `/notes/${note.id}`));
  const isOwn = note.author === reader.email;
  return (
    <div className="flex flex-col gap-0.5">
      <div className="flex items-center gap-2 text-xs">
        <span className="truncate font-medium">{note.author ?? (note.text && "A deleted account")}</span>
        <span className="shrink-0 text-faint">
          <Time at={note.created_at} format="short" />
          {note.edited_at !== null && ", edited"}
        </span>
        <Menu
          align="end"
          trigger={
            <Button
              ref={more}
              variant="ghost"
              size="square"
              icon={Ellipsis}
              aria-label="More for this note"
              className="-my-1 -mr-1.5 ml-auto"
            />
          }
        >
          <MenuItem
            icon={Link2}
            // The note leads to its step, whose id may be hidden from those who can read the note.
            onSelect={() => copy(location.origin + runPath(source, { note: note.id }))}
          >
            Copy its address
          </MenuItem>
          {isOwn && (
            <MenuItem icon={Pencil} onSelect={() => setTimeout(() => setIsEditing(true))}>
              Edit
            </MenuItem>
          )}
          {(isOwn || reader.admin) && note.text !== "" && (
            <MenuItem icon={Trash2} danger onSelect={() => remove.run()}>
              Delete
            </MenuItem>
          )}
        </Menu>
      </div>
      {isEditing ? (
        <Composer
          id={`edit-${note.id}`}
          label="Edit the note"
          submit="Save"
          level={note.level}
          initial={note.text}
          onSubmit={(text) => change("PATCH", `/notes/${note.id}`, { text })}
          onClose={() => setIsEditing(false)}
          returnTo={more}
        />
      ) : (
        <NoteText text={note.text} />
      )}
      {remove.error && <Notice tone="bad">{remove.error}</Notice>}
    </div>
  );
}

interface NoteThreadProps {
  note: NoteView;
  replies: readonly NoteView[];
  annotations: Annotations;
  isReplying: boolean;
  setIsReplying: (isReplying: boolean) => void;
}

export function NoteThread({ note, replies, annotations, isReplying, setIsReplying }: NoteThreadProps): ReactElement {
  const scene = useScene();
  const { address } = scene;
  const [level, setLevel] = useState(highestNoteLevel(scene));
  const resolve = useAction(() => annotations.change("PATCH", `/notes/${note.id}`, { resolved: !note.resolved }));
  const box = useRef<HTMLLIElement>(null);
  const isAddressed = [note, ...replies].some(({ id }) => id === address.note);
  useEffect(() => {
    if (isAddressed) box.current?.scrollIntoView({ block: "nearest" });
  }, [isAddressed]);
  return (
    <li
      ref={box}
      tabIndex={-1}
      aria-current={isAddressed || undefined}
      className={clsx(
        "flex flex-col gap-2 rounded-lg border px-3 pt-2.5 pb-1.5",
        isAddressed && "border-accent",
        note.resolved && "bg-sunken text-muted",
      )}
    >
      {note.step !== null && <StepLink id={note.step} />}
      <Note note={note} annotations={annotations} />
      {replies.map((reply) => (
        <div key={reply.id} className="border-l-2 pl-2.5">
          <Note note={reply} annotations={annotations} />
          {reply.level !== note.level && <LevelBadge level={reply.level} />}
        </div>
      ))}
      {resolve.error && <Notice tone="bad">{resolve.error}</Notice>}
      {isReplying ? (
        <div className="pb-1.5">
          <Composer
            id={`reply-${note.id}`}
            answers={level === note.level || note.author === annotations.reader.email ? null : note.author}
            label="Write a reply"
            submit="Reply"
            level={level}
            onSubmit={(text) => annotations.change("POST", "/notes", { text, level, reply_to: note.id })}
            returnTo={box}
            onClose={() => {
              setIsReplying(false);
              setLevel(highestNoteLevel(scene));
            }}
          >
            <LevelChoice value={level} lowest={note.level} onChange={setLevel} />
          </Composer>
        </div>
      ) : (
        <div className="-mr-1.5 flex items-center gap-1">
          <LevelBadge level={note.level} />
          {note.resolved && <Badge tone="good">Resolved</Badge>}
          <Button size="sm" variant="ghost" className="ml-auto" onClick={() => setIsReplying(true)}>
            Reply
          </Button>
          <Button
            size="sm"
            variant="ghost"
            icon={note.resolved ? RotateCcw : Check}
            disabled={resolve.busy}
            onClick={() => resolve.run()}
          >
            {note.resolved ? "Reopen" : "Resolve"}
          </Button>
        </div>
      )}
    </li>
  );
}
