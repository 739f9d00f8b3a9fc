"use client";

import { useState, type ReactElement } from "react";
import { api } from "@/app/_ui/api";
import { Badge } from "@/app/_ui/badge";
import { Button } from "@/app/_ui/button";
import { Select } from "@/app/_ui/field";
import { Time } from "@/app/_ui/time";
import { useAction } from "@/app/_ui/use-action";
import type { AccessRequest } from "@/lib/access/requests/view";
import { DAY, HOUR, minutesInWords } from "../durations";

const LENGTHS = [10, 30, HOUR, 4 * HOUR, DAY, 7 * DAY];

const STATES = {
  pending: { tone: "warn", label: "Waiting" },
  approved: { tone: "good", label: "Approved" },
  declined: { tone: "neutral", label: "Declined" },
  ended: { tone: "neutral", label: "Ended" },
  expired: { tone: "neutral", label: "Ran out" },
} as const;

function Standing({ request: { state, decided_by, expires_at } }: { request: AccessRequest }): ReactElement {
  return (
    <p className="flex min-w-0 flex-wrap items-center gap-x-2 text-xs text-muted">
      <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
      {decided_by !== null && (
        <span className="wrap-anywhere">
          {state === "ended" || state === "expired" ? "Approved by" : "By"} {decided_by}
          {expires_at !== null && (
            <>
              , until <Time at={expires_at} />
            </>
          )}
        </span>
      )}
    </p>
  );
}

/** How a request stands, with the buttons that its viewer has for it. */
export function Decision({ request, onChange }: { request: AccessRequest; onChange: () => void }): ReactElement {
  const [minutes, setMinutes] = useState(HOUR);
  const change = useAction((method: "POST" | "DELETE", path = "", body?: object) =>
    api(method, `/api/requests/${request.id}${path}`, body).finally(onChange),
  );
  const { state, may_decide } = request;
  return (
    <div className="flex flex-wrap items-center gap-2">
      {state === "pending" && may_decide ? (
        <>
          <Select
            compact
            aria-label="For how long"
            value={minutes}
            onChange={({ target }) => setMinutes(Number(target.value))}
          >
            {LENGTHS.map((length) => (
              <option key={length} value={length}>
                For {minutesInWords(length)}
              </option>
            ))}
          </Select>
          <Button
            size="sm"
            variant="primary"
            disabled={change.busy}
            onClick={() => change.run("POST", "/approve", { minutes })}
          >
            Approve
          </Button>
          <Button size="sm" disabled={change.busy} onClick={() => change.run("POST", "/decline")}>
            Decline
          </Button>
        </>
      ) : (
        <>
          <Standing request={request} />
          {(state === "pending" || state === "approved") && (
            <Button
              // Or React would make it of the button that has the focus, and a second Enter would end what the first approved.
              key={state}
              size="sm"
              variant="ghost"
              disabled={change.busy}
              onClick={() => change.run("DELETE")}
            >
              {state === "pending" ? "Withdraw" : "End now"}
            </Button>
          )}
        </>
      )}
      {change.error && (
        <p role="alert" className="basis-full text-xs text-bad">
          {change.error}
        </p>
      )}
    </div>
  );
}

export function Reason({ request: { level, thread, reason } }: { request: AccessRequest }): ReactElement {
  return (
    <p className="text-muted wrap-anywhere">
      <span className="font-medium text-ink">{level}</span> on {thread ? "its whole thread" : "this run only"}:{" "}
      <q dir="auto">{reason}</q>
    </p>
  );
}
