"use client";

import { useState, type ComponentProps, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Field, Input, Select } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { LEVEL_WORDS } from "@/app/_ui/level-badge";
import { Notice } from "@/app/_ui/notice";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { KeepingChange } from "@/lib/features/retention/keeping";
import type { DeletionCount } from "@/lib/features/retention/matches";
import { LEVELS, type Level } from "@/lib/levels/level";
import { STORE_WORDS } from "./keeping-words";
import { explainClash } from "./list-edit";

const MAX_DAYS = 99_999;

interface KeepingDialogProps extends Pick<ComponentProps<typeof FormDialog>, "description" | "wide" | "children"> {
  project: string;
  title: string;
  changeOf: (values: Record<string, string | undefined>) => KeepingChange | Promise<KeepingChange>;
}

export function KeepingDialog({ project, changeOf, ...dialog }: KeepingDialogProps): ReactElement {
  const change = useChange();
  const trigger = (
    <Button size="sm" aria-label={`Change ${dialog.title.toLowerCase()}`}>
      Change
    </Button>
  );
  return (
    <FormDialog
      {...dialog}
      trigger={trigger}
      submit="Save"
      onSubmit={async (values) =>
        void (await change("PATCH", adminApi("projects", project, "keeping"), await changeOf(values)).catch(
          explainClash,
        ))
      }
    />
  );
}

function StoreField({ store }: { store: Level }): ReactElement {
  const [level, setLevel] = useState(store);
  return (
    <>
      <Field label="Store up to" hint={STORE_WORDS[level]}>
        <Select name="store" value={level} onChange={({ target }) => setLevel(target.value as Level)}>
          {LEVELS.map((one) => (
            <option key={one} value={one}>
              {LEVEL_WORDS[one].label}
            </option>
          ))}
        </Select>
      </Field>
      {level !== "bodies" && (
        <Notice tone="warn">What is not stored cannot be had later, and provrun folders will be refused.</Notice>
      )}
    </>
  );
}

export function ChangeStore({ project, store }: { project: string; store: Level }): ReactElement {
  return (
    <KeepingDialog
      project={project}
      title="What is stored"
      description="It holds for whatever arrives from now on. Stored runs stay as they are."
      changeOf={(values) => ({ store: values.store as Level })}
    >
      <StoreField store={store} />
    </KeepingDialog>
  );
}

interface BodiesDaysProps {
  project: string;
  days: number | null;
}

function DaysField({ project, days: saved }: BodiesDaysProps): ReactElement {
  const [days, setDays] = useState(saved ?? 0);
  const isValid = Number.isInteger(days) && days >= 1 && days <= MAX_DAYS;
  const { value, loading } = useLoaded(isValid && days !== saved ? String(days) : null, (signal) =>
    api<DeletionCount>("POST", "/api/storage/count", { by: "age", project, days }, signal),
  );
  const due = isValid && days !== saved && !loading ? (value?.runs ?? 0) : 0;
  return (
    <>
      <Field
        label="Days to keep bodies"
        hint="Counted from when a run's last data arrived. Leave it empty to keep them as long as the run."
      >
        <Input
          name="days"
          type="number"
          min={1}
          max={MAX_DAYS}
          defaultValue={saved ?? ""}
          onChange={({ target }) => setDays(Number(target.value))}
        />
      </Field>
      <div role="status" className="empty:hidden">
        {due > 0 && (
          <Notice tone="warn">Within the hour, this erases the bodies of up to {plural(due, "run")} for good.</Notice>
        )}
      </div>
    </>
  );
}

export function ChangeBodiesDays(props: BodiesDaysProps): ReactElement {
  return (
    <KeepingDialog
      project={props.project}
      title="When bodies are erased"
      description="Prompts, answers and tool data go. Steps, timing, tokens and cost stay."
      changeOf={({ days }) => ({ bodies_days: Number(days) || null })}
    >
      <DaysField {...props} />
    </KeepingDialog>
  );
}
