"use client";

import { Hourglass, KeyRound, LockOpen } from "lucide-react";
import { createContext, use, useState, type ReactElement, type ReactNode } from "react";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Dialog, DialogActions } from "@/app/_ui/dialog";
import { Checkbox, Field, Select, Textarea } from "@/app/_ui/field";
import { LEVEL_WORDS } from "@/app/_ui/level-badge";
import { Notice } from "@/app/_ui/notice";
import { runApiPath } from "@/app/_ui/paths";
import { Time } from "@/app/_ui/time";
import { useLoaded } from "@/app/_ui/use-loaded";
import { useRepeat } from "@/app/_ui/use-repeat";
import type { AccessRequest } from "@/lib/access/requests/view";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import { FormDialog, type Values } from "../form-dialog";
import { Decision, Reason } from "./decision";

// An approval shows as a change of access, but nothing else tells the page of a refusal.
const PENDING_CHECK_MS = 3000;

interface AskingProps {
  run: { project: string; id: string };
  hasThread: boolean;
  /** The viewer's level on this run now. */
  level: Level;
  ceiling: Level;
}

interface Asking {
  /** The request that waits, or else one that is in force. */
  open: AccessRequest | undefined;
  mayAsk: boolean;
  show: (dialog: "form" | "request") => void;
}

const AskingContext = createContext<Asking | null>(null);

interface AskFormProps extends AskingProps {
  last: AccessRequest | undefined;
  onClose: () => void;
}

function AskForm({ run, hasThread, level, ceiling, last, onClose }: AskFormProps): ReactElement {
  async function ask({ thread, ...terms }: Values): Promise<undefined> {
    await api("POST", `${runApiPath(run)}/requests`, { ...terms, thread: thread !== undefined });
  }
  return (
    <FormDialog
      title="Ask to see more of this run"
      description="An admin or approver decides for how long. This page then shows it by itself."
      submit="Send request"
      onSubmit={ask}
      onClose={onClose}
    >
      {last?.state === "declined" && <Notice>{last.decided_by} declined your last request for this run.</Notice>}
      <Field label="Level">
        <Select name="level" defaultValue={ceiling}>
          {LEVELS.filter((one) => reaches(ceiling, one) && !reaches(level, one)).map((one) => (
            <option key={one} value={one}>
              {LEVEL_WORDS[one].label}: {LEVEL_WORDS[one].shows.toLowerCase()}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Reason" hint="It goes in the audit log, so name a ticket and not a customer.">
        <Textarea name="reason" rows={3} maxLength={500} required autoFocus />
      </Field>
      {hasThread && <Checkbox name="thread" label="The whole thread" hint="Its earlier and later runs too." />}
    </FormDialog>
  );
}

/** Around a run's page, for someone whose level in the project is below its ceiling. */
export function AskingProvider({ children, ...props }: AskingProps & { children: ReactNode }): ReactElement {
  const path = `${runApiPath(props.run)}/requests`;
  const { value, retry } = useLoaded(path, (signal) =>
    api<{ requests: AccessRequest[] }>("GET", path, undefined, signal),
  );
  const [dialog, show] = useState<"form" | "request" | null>(null);
  const [last] = value?.requests ?? [];
  const open = last?.state === "pending" || last?.state === "approved" ? last : undefined;

  useRepeat(open?.state === "pending" ? PENDING_CHECK_MS : null, retry);

  function close(): void {
    show(null);
    retry();
  }
  const mayAsk = value !== undefined && open?.state !== "pending" && !reaches(props.level, props.ceiling);
  return (
    <AskingContext value={{ open, mayAsk, show }}>
      {children}
      {dialog === "form" && <AskForm {...props} last={last} onClose={close} />}
      {dialog === "request" && last && (
        <Dialog title="Your request" open onOpenChange={close}>
          <div className="flex flex-col gap-3">
            <Reason request={last} />
            <Decision request={last} onChange={close} />
          </div>
          <DialogActions cancel="Done" />
        </Dialog>
      )}
    </AskingContext>
  );
}

/** Goes beside the words that say what a level hides. It is nothing where the viewer cannot ask. */
export function AskButton(): ReactElement | null {
  const asking = use(AskingContext);
  if (!asking?.mayAsk) return null;
  return (
    <Button size="sm" onClick={() => asking.show("form")}>
      Ask to see
    </Button>
  );
}

/** For the page's header: the offer to ask, and then how the request stands. */
export function RequestButton(): ReactElement | null {
  const asking = use(AskingContext);
  if (asking === null) return null;
  const { open, mayAsk, show } = asking;
  if (open === undefined) {
    return mayAsk ? (
      <Button size="sm" icon={KeyRound} onClick={() => show("form")}>
        <span className="max-md:sr-only">Ask for more</span>
      </Button>
    ) : null;
  }
  const isWaiting = open.state === "pending";
  return (
    <Button
      size="sm"
      icon={isWaiting ? Hourglass : LockOpen}
      className={isWaiting ? undefined : "border-good! bg-good-soft! text-good!"}
      onClick={() => show("request")}
    >
      <span className="max-md:sr-only">
        {isWaiting ? (
          "Waiting for approval"
        ) : (
          <>
            Open until <Time at={open.expires_at} format="short" />
          </>
        )}
      </span>
    </Button>
  );
}
