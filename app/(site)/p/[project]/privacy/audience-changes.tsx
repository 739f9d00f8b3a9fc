"use client";

import { useState, type ReactElement } from "react";
import { FormDialog, listIn, type Values } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Field, Textarea } from "@/app/_ui/field";
import { useAction } from "@/app/_ui/use-action";
import type { Audiences, AudiencesChange } from "@/lib/access/audiences";
import { labelInWords } from "./label-words";
import { explainClash, ListAtFirst, withEdits } from "./list-edit";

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

function ListField({ list, items }: Omit<ChangeListProps, "project">): ReactElement {
  const [text, setText] = useState(items.join("\n"));
  const { label, placeholder } = LISTS[list];
  return (
    <>
      <ListAtFirst name={list} items={items} />
      <Field label={label} hint="One on each line.">
        <Textarea
          name={list}
          value={text}
          placeholder={placeholder}
          spellCheck={false}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
    </>
  );
}

export function ChangeList({ project, list, items }: ChangeListProps): ReactElement {
  const set = useSetAudiences(project);
  const { title, description } = LISTS[list];
  async function save(values: Values): Promise<undefined> {
    const now = await api<Audiences>("GET", adminApi("projects", project, "audiences"));
    const edited = withEdits(now[list], listIn(values[list]), values, list);
    return set({ [list]: edited, expected: { [list]: now[list] } }).catch(explainClash);
  }
  const trigger = (
    <Button size="sm" aria-label={`Change ${title.toLowerCase()}`}>
      Change
    </Button>
  );
  return (
    <FormDialog title={title} description={description} trigger={trigger} submit="Save" onSubmit={save}>
      <ListField list={list} items={items} />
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
        aria-disabled={close.busy}
        onClick={close.busy ? undefined : close.run}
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
