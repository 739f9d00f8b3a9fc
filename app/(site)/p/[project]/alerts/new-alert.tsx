import { Plus } from "lucide-react";
import { useState, type ReactElement } from "react";
import { FormDialog, ShownOnce, type Values } from "@/app/_access/form-dialog";
import { useChange } from "@/app/_access/use-change";
import { amountIn } from "@/app/_ui/amount";
import { Button } from "@/app/_ui/button";
import { Field, Input, Select } from "@/app/_ui/field";
import { projectApiPath } from "@/app/_ui/paths";
import { ALERT_KINDS, KINDS, type AlertKind } from "@/lib/features/alerts/kinds";
import { reaches, type Level } from "@/lib/levels/level";
import type { SavedView } from "@/lib/reader/saved-views";
import { LevelField, LimitField } from "./alert-fields";

interface NewAlertProps {
  project: string;
  level: Level;
  views: readonly SavedView[];
}

function Terms({ level, views }: Omit<NewAlertProps, "project">): ReactElement {
  const [when, setWhen] = useState<AlertKind>("new_problem");
  const [view, setView] = useState(views[0]);
  const needs = when === "view" ? (view?.level ?? "names") : KINDS[when].needs;
  return (
    <>
      <Field label="When">
        <Select name="when" value={when} onChange={({ target }) => setWhen(target.value as AlertKind)}>
          {ALERT_KINDS.map((kind) => (
            <option key={kind} value={kind} disabled={!reaches(level, KINDS[kind].needs)}>
              {KINDS[kind].title}
            </option>
          ))}
        </Select>
      </Field>
      <LimitField key={when} when={when} />
      {when === "view" && (
        <Field
          label="View"
          hint="Filter the list of runs, by a flag or a score for instance, and save that under Views."
        >
          <Select name="view" required onChange={({ target }) => setView(views.find(({ id }) => id === target.value))}>
            {views.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <Field label="Webhook address" hint="Slack’s incoming webhooks take the messages as they are.">
        <Input name="url" type="url" required autoComplete="off" placeholder="https://hooks.example.com/runglass" />
      </Field>
      <LevelField own={level} needs={needs} />
    </>
  );
}

export function NewAlert({ project, ...terms }: NewAlertProps): ReactElement {
  const change = useChange();
  async function add({ limit, ...values }: Values): Promise<ReactElement> {
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const alert = { ...values, zone, limit: limit === undefined ? undefined : amountIn(limit) };
    const { secret } = await change<{ secret: string }>("POST", `${projectApiPath(project)}/alerts`, alert);
    return (
      <ShownOnce secret={secret}>A receiver checks each message’s signature with it. Slack does not need it.</ShownOnce>
    );
  }
  const trigger = (
    <Button variant="primary" icon={Plus}>
      New alert
    </Button>
  );
  return (
    <FormDialog title="New alert" trigger={trigger} submit="Add alert" onSubmit={add}>
      <Terms {...terms} />
    </FormDialog>
  );
}
