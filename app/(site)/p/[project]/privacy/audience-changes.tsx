"use client";

import type { ReactElement } from "react";
import { FormDialog, listIn } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { Field, Textarea } from "@/app/_ui/field";
import { useAction } from "@/app/_ui/use-action";
import type { AudiencesChange } from "@/lib/access/audiences";
import { labelInWords } from "./label-words";

const LISTS = {
  approvers: {
    title: "Who approves requests",
    description: "Each can approve up to their own level. Admins can in any case.",
    label: "Email addresses",
    placeholder: "name@example.com",
  },
  embed_origins: {
    title: "Sites that may embed links",
    description: "Their pages can frame a share link, or read it from a browser. Cookies never go with it.",
    label: "Origins",
    placeholder: "https://app.example.com",
  },
};

export function useSetAudiences(project: string): (change: AudiencesChange) => Promise<undefined> {
  const change = useChange();
  return async (body) => void (await change("PATCH", adminApi("projects", project, "audiences"), body));
}

interface ChangeListProps {
  project: string;
  list: keyof typeof LISTS;
  items: readonly string[];
}

export function ChangeList({ project, list, items }: ChangeListProps): ReactElement {
  const set = useSetAudiences(project);
  const { title, description, label, placeholder } = LISTS[list];
  const trigger = (
    <Button size="sm" aria-label={`Change ${title.toLowerCase()}`}>
      Change
    </Button>
  );
  return (
    <FormDialog
      title={title}
      description={description}
      trigger={trigger}
      submit="Save"
      onSubmit={({ text }) => set({ [list]: listIn(text) })}
    >
      <Field label={label} hint="One on each line.">
        <Textarea name="text" defaultValue={items.join("\n")} placeholder={placeholder} spellCheck={false} />
      </Field>
    </FormDialog>
  );
}

export function CloseLabel({ project, label }: { project: string; label: string }): ReactElement {
  const set = useSetAudiences(project);
  const close = useAction(() => set({ open_labels: { [label]: "bodies" } }));
  return (
    <>
      <button
        type="button"
        className="link"
        aria-label={`Close ${labelInWords(label)}`}
        disabled={close.busy}
        onClick={close.run}
      >
        Close
      </button>
      {close.error && (
        <span role="alert" className="block text-bad">
          {close.error}
        </span>
      )}
    </>
  );
}
