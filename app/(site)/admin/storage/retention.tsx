"use client";

import { useState, type FormEvent, type ReactElement } from "react";
import { valuesOf } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Dialog, DialogActions } from "@/app/_ui/dialog";
import { Field, Input } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { Notice } from "@/app/_ui/notice";
import { useAction } from "@/app/_ui/use-action";
import type { DeletionCount } from "@/lib/features/retention/matches";

interface RetentionProps {
  project: string;
  days: number | null;
}

function RetentionForm({ project, days, onDone }: RetentionProps & { onDone: () => void }): ReactElement {
  const change = useChange();
  const [warned, setWarned] = useState<{ days: number; runs: number }>();
  const save = useAction(async (event: FormEvent<HTMLFormElement>) => {
    const days = Number(valuesOf(event).days) || null;
    if (days !== null && days !== warned?.days) {
      const { runs, kept } = await api<DeletionCount>("POST", "/api/storage/count", { by: "age", project, days });
      if (runs > kept) return setWarned({ days, runs: runs - kept });
    }
    await change("PUT", adminApi("projects", project, "retention"), { days });
    onDone();
  });
  return (
    <form method="post" onSubmit={save.run} onChange={() => setWarned(undefined)}>
      <div className="flex flex-col gap-4">
        <Field
          label="Days to keep a run"
          hint="Counted from when its last data arrived. Leave it empty to keep runs for ever."
        >
          <Input name="days" type="number" min={1} max={99_999} defaultValue={days ?? ""} placeholder="For ever" />
        </Field>
        <div role="status" className="empty:hidden">
          {warned && <Notice tone="warn">{plural(warned.runs, "run")} will be deleted within the hour.</Notice>}
        </div>
        {save.error && <Notice tone="bad">{save.error}</Notice>}
      </div>
      <DialogActions>
        <Button type="submit" variant={warned ? "danger" : "primary"} busy={save.busy}>
          {warned ? "Save and delete" : "Save"}
        </Button>
      </DialogActions>
    </form>
  );
}

export function Retention(props: RetentionProps): ReactElement {
  const [open, setOpen] = useState(false);
  const title = `Retention of ${props.project}`;
  const trigger = (
    <Button size="sm" aria-label={title}>
      Retention
    </Button>
  );
  return (
    <Dialog title={title} trigger={trigger} open={open} onOpenChange={setOpen}>
      <RetentionForm {...props} onDone={() => setOpen(false)} />
    </Dialog>
  );
}
