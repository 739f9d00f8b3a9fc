"use client";

import { Bell, History, Pause, Play, Send, Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { useChange } from "@/app/_access/use-change";
import { Badge } from "@/app/_ui/badge";
import { Button, IconButton } from "@/app/_ui/button";
import { Dialog } from "@/app/_ui/dialog";
import { EmptyState } from "@/app/_ui/empty-state";
import { LevelBadge } from "@/app/_ui/level-badge";
import { Notice } from "@/app/_ui/notice";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { projectApiPath } from "@/app/_ui/paths";
import { Time } from "@/app/_ui/time";
import { useAction } from "@/app/_ui/use-action";
import { KINDS } from "@/lib/features/alerts/kinds";
import type { AlertView, DeliveryView } from "@/lib/features/alerts/view";
import { reaches, type Level } from "@/lib/levels/level";
import type { SavedView } from "@/lib/reader/saved-views";
import { Deliveries, DeliveryState } from "./deliveries";
import { EditAlert } from "./edit-alert";
import { NewAlert } from "./new-alert";

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 4 });

function titleOf({ when, limit, zone }: AlertView, view: SavedView | undefined): string {
  if (when === "failure_rate") return `The failure rate passes ${limit}%`;
  if (when === "daily_cost") return `A day’s cost passes ${dollars.format(limit ?? 0)} (${zone})`;
  return view === undefined ? KINDS[when].title : `A run matches “${view.name}”`;
}

function Alert({ project, level, alert, views }: Omit<AlertsProps, "alerts"> & { alert: AlertView }): ReactElement {
  const change = useChange();
  const view = views.find(({ id }) => id === alert.view);
  const title = titleOf(alert, view);
  const mayEdit = level !== null && reaches(level, alert.level) && (alert.view === null || view !== undefined);
  const path = `${projectApiPath(project)}/alerts/${alert.id}`;
  // An admin below the alert's level is given no log, and still needs to see how their test went.
  const [tested, setTested] = useState<DeliveryView | null>(null);
  const test = useAction(async () => setTested(await change<DeliveryView>("POST", `${path}/test`)));
  const pause = useAction(() => change("PATCH", path, { paused: !alert.paused }));
  const last = alert.last_delivery ?? tested;
  return (
    <li aria-label={title} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">
          <h2 className="flex items-center gap-2 font-medium wrap-anywhere">
            {title} <LevelBadge level={alert.level_now ?? alert.level} />
            {alert.paused && <Badge tone="warn">Paused</Badge>}
          </h2>
          <p className="text-xs wrap-anywhere text-faint">
            To {alert.origin}
            {alert.owner !== null && `, set by ${alert.owner}`}
            {alert.level_now !== null && alert.level_now !== alert.level && ` at ${alert.level}, above their level now`}
          </p>
        </div>
        <div className="flex gap-1.5">
          <Button size="sm" icon={Send} busy={test.busy} onClick={() => test.run()}>
            Send a test
          </Button>
          <Dialog
            wide
            title="Latest messages"
            description={title}
            trigger={
              <Button size="sm" icon={History}>
                Log
              </Button>
            }
          >
            <Deliveries path={path} when={alert.when} />
          </Dialog>
          <IconButton
            icon={alert.paused ? Play : Pause}
            label={alert.paused ? "Resume" : "Pause"}
            busy={pause.busy}
            onClick={() => pause.run()}
          />
          {mayEdit && <EditAlert path={path} alert={alert} view={view} level={level} />}
          <FormDialog
            title="Remove this alert?"
            description="Its log goes too, and so do any messages that wait for another try."
            trigger={<Button variant="ghost" size="square" icon={Trash2} aria-label="Remove" />}
            submit="Remove alert"
            danger
            onSubmit={() => change("DELETE", path)}
          />
        </div>
      </div>
      {last !== null && (
        <p role="status" className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
          <span>
            {last.test ? "Test" : "Last message"} on <Time at={last.created_at} format="short" />
          </span>
          <DeliveryState delivery={last} />
        </p>
      )}
      {alert.silenced !== null && !alert.paused && <Notice tone="warn">{alert.silenced}</Notice>}
      {test.error !== null && <Notice tone="bad">{test.error}</Notice>}
      {pause.error !== null && <Notice tone="bad">{pause.error}</Notice>}
    </li>
  );
}

interface AlertsProps {
  project: string;
  level: Level | null;
  alerts: readonly AlertView[];
  views: readonly SavedView[];
}

export function Alerts({ project, level, alerts, views }: AlertsProps): ReactElement {
  return (
    <PageBody>
      <PageHeader
        title="Alerts"
        description={`Messages about the project “${project}”, sent to Slack or any other webhook.`}
        actions={level !== null && <NewAlert project={project} level={level} views={views} />}
      />
      {level === null && (
        <Notice>An alert shows no more than its owner sees. To add one, give yourself a level here.</Notice>
      )}
      {alerts.length === 0 ? (
        <EmptyState icon={Bell} title="No alerts yet">
          Hear of a new problem, a rising failure rate or cost, a run that waits or stalls, or one that matches a saved
          view.
        </EmptyState>
      ) : (
        <ul aria-label="Alerts" className="divide-y rounded-lg border">
          {alerts.map((alert) => (
            <Alert key={alert.id} project={project} level={level} alert={alert} views={views} />
          ))}
        </ul>
      )}
    </PageBody>
  );
}
