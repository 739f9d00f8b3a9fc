import { Pencil } from "lucide-react";
import { useState, type ReactElement } from "react";
import { FormDialog, type Values } from "@/app/_access/form-dialog";
import { useChange } from "@/app/_access/use-change";
import { amountIn } from "@/app/_ui/amount";
import { Button } from "@/app/_ui/button";
import { Field, Input } from "@/app/_ui/field";
import { KINDS } from "@/lib/features/alerts/kinds";
import type { AlertView } from "@/lib/features/alerts/view";
import type { Level } from "@/lib/levels/level";
import type { SavedView } from "@/lib/reader/saved-views";
import { LevelField, LimitField } from "./alert-fields";

interface EditAlertProps {
  path: string;
  alert: AlertView;
  view: SavedView | undefined;
  level: Level;
}

function Terms({ alert: latest, view, level }: Omit<EditAlertProps, "path">): ReactElement {
  // The page may be read again behind the dialog, and the revision must stay that of what the fields show.
  const [alert] = useState(latest);
  return (
    <>
      <input type="hidden" name="revision" value={alert.revision} />
      <LimitField when={alert.when} limit={alert.limit ?? undefined} zone={alert.zone ?? undefined} />
      <Field label="New webhook address" hint={`Leave it empty to keep the one at ${alert.origin}.`}>
        <Input name="url" type="url" autoComplete="off" />
      </Field>
      <LevelField own={level} needs={view?.level ?? KINDS[alert.when].needs} level={alert.level} />
    </>
  );
}

export function EditAlert({ path, alert, view, level }: EditAlertProps): ReactElement {
  const change = useChange();
  function save({ url, limit, ...values }: Values): Promise<undefined> {
    return change("PATCH", path, { ...values, url: url || undefined, limit: limit && amountIn(limit) });
  }
  return (
    <FormDialog
      title="Edit this alert"
      description="It keeps its log and its secret. You become its owner, so it shows no more than you see."
      trigger={<Button variant="ghost" size="square" icon={Pencil} aria-label="Edit" />}
      submit="Save"
      onSubmit={save}
    >
      <Terms alert={alert} view={view} level={level} />
    </FormDialog>
  );
}
