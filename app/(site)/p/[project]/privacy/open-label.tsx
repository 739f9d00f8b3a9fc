"use client";

import { useId, useState, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Field, Input, Select } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { LEVEL_WORDS } from "@/app/_ui/level-badge";
import { Skeleton } from "@/app/_ui/page-header";
import { withQuery } from "@/app/_ui/paths";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { Level } from "@/lib/levels/level";
import { OPENABLE_KINDS, type OpenableKind } from "@/lib/levels/open-labels";
import { useSetAudiences } from "./audience-changes";
import { LABEL_KIND_WORDS } from "./label-words";

type Lower = Exclude<Level, "bodies">;

interface OpenLabelProps {
  project: string;
  /** Whether the admin's own level shows the values. */
  seesValues: boolean;
  /** The addresses of those at each level. */
  people: Record<Lower, readonly string[]>;
}

/** The commonest values of recent runs that only bodies shows. */
async function valuesOf(project: string, field: OpenableKind, key: string, signal: AbortSignal): Promise<string[]> {
  const prefix = field === "metadata" && key !== "" ? `${key}=` : "";
  const at = async (level: Level): Promise<string[]> => {
    const path = withQuery("/api/runs/values", { project, field, level, containing: prefix || key });
    return (await api<{ values: string[] }>("GET", path, undefined, signal)).values;
  };
  const shown = field === "agent" ? await at("names") : [];
  return (await at("bodies"))
    .filter(
      (value) => !shown.includes(value) && (field === "tag" && key !== "" ? value === key : value.startsWith(prefix)),
    )
    .map((value) => value.slice(prefix.length));
}

function Values({ project, kind, name }: { project: string; kind: OpenableKind; name: string }): ReactElement {
  const isChosen = kind !== "metadata" || name !== "";
  const { value, loading, error } = useLoaded(isChosen ? `${kind} ${name}` : null, (signal) =>
    valuesOf(project, kind, name, signal),
  );
  if (!isChosen) return <p className="text-faint">Name a key to see its values.</p>;
  if (error) return <p className="text-bad">{error}</p>;
  if (loading || value === undefined) return <Skeleton className="h-5 w-2/3" />;
  if (value.length === 0)
    return <p className="text-faint">No recent run has such a value. Any that come later will show.</p>;
  return (
    <>
      <ul tabIndex={0} className="flex max-h-32 flex-wrap gap-1 overflow-y-auto">
        {value.map((one) => (
          <li key={one} className="rounded border bg-surface px-1.5 py-0.5 text-xs wrap-anywhere">
            {one}
          </li>
        ))}
      </ul>
      <p className="mt-2 text-xs text-faint">The commonest in recent runs. It opens in every run, past and future.</p>
    </>
  );
}

function Fields({ project, seesValues, people }: OpenLabelProps): ReactElement {
  const [kind, setKind] = useState<OpenableKind>("user");
  const [key, setKey] = useState("");
  const [level, setLevel] = useState<Lower>("names");
  const hasKey = kind === "metadata" || kind === "tag";
  const known = useLoaded(hasKey && seesValues ? kind : null, (signal) => valuesOf(project, kind, "", signal));
  const keys = new Set(known.value?.map((value) => (kind === "tag" ? value : value.split("=", 1)[0])));
  const listId = useId();
  const name = hasKey ? key.trim() : "";
  const readers = level === "names" ? [...people.names, ...people.usage] : people.usage;
  return (
    <>
      <input type="hidden" name="label" value={name === "" ? kind : `${kind}.${name}`} />
      <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        <Field label="Label">
          <Select value={kind} onChange={({ target }) => setKind(target.value as OpenableKind)}>
            {OPENABLE_KINDS.map((one) => (
              <option key={one} value={one}>
                {LABEL_KIND_WORDS[one]}
              </option>
            ))}
          </Select>
        </Field>
        {hasKey && (
          <Field label={kind === "tag" ? "Tag" : "Key"}>
            <Input
              list={listId}
              value={key}
              required={kind === "metadata"}
              placeholder={kind === "tag" ? "Every tag" : undefined}
              autoComplete="off"
              onChange={({ target }) => setKey(target.value)}
            />
            <datalist id={listId}>
              {[...keys].map((one) => (
                <option key={one} value={one} />
              ))}
            </datalist>
          </Field>
        )}
        <Field label="From the level">
          <Select name="level" value={level} onChange={({ target }) => setLevel(target.value as Lower)}>
            <option value="names">{LEVEL_WORDS.names.label}</option>
            <option value="usage">{LEVEL_WORDS.usage.label}</option>
          </Select>
        </Field>
      </div>
      <section aria-label="What this reveals" className="rounded-lg border bg-sunken">
        <p className="border-b px-3 py-2 wrap-anywhere">
          <span className="font-medium">
            {readers.length === 0
              ? "Nobody is below bodies at that level yet"
              : `${plural(readers.length, "person", "people")} will see it`}
          </span>
          <span className="line-clamp-2 text-xs text-faint">{readers.join(", ")}</span>
        </p>
        <div className="p-3">
          {seesValues ? (
            <Values project={project} kind={kind} name={name} />
          ) : (
            <p className="text-faint">Your own level hides its values, so they cannot be previewed.</p>
          )}
        </div>
      </section>
    </>
  );
}

export function OpenLabel(props: OpenLabelProps): ReactElement {
  const set = useSetAudiences(props.project);
  return (
    <FormDialog
      title="Open a label"
      description="People at a lower level can then read it, and find and group runs by it. Share links never gain it."
      trigger={<Button size="sm">Open a label</Button>}
      submit="Open it"
      wide
      onSubmit={({ label = "", level }) => set({ open_labels: { [label]: level as Level } })}
    >
      <Fields {...props} />
    </FormDialog>
  );
}
