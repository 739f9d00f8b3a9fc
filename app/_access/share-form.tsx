"use client";

import { Link2 } from "lucide-react";
import { useState, type FormEvent, type ReactElement } from "react";
import type { CreatedLink } from "@/lib/access/links/manage";
import type { LinkView } from "@/lib/access/link-terms";
import { LEVELS, lowerOf, reaches, type Level } from "@/lib/levels/level";
import { api } from "../_ui/api";
import { Button } from "../_ui/button";
import { DialogActions } from "../_ui/dialog";
import { Checkbox, Field, Input, Select } from "../_ui/field";
import { LEVEL_WORDS } from "../_ui/level-badge";
import { Notice } from "../_ui/notice";
import { runApiPath } from "../_ui/paths";
import { useAction } from "../_ui/use-action";
import { ConversationPreview } from "./conversation-preview";
import { EndField, endOf } from "./end-field";
import { listIn, valuesOf } from "./form-dialog";
import { SharePreview } from "./share-preview";

export interface MadeLink extends CreatedLink {
  view: LinkView;
  needsSignIn: boolean;
}

export interface ShareFormProps {
  run: { project: string; id: string };
  hasThread: boolean;
  /** The level that the page shows, which the form starts no higher than. */
  shown: Level;
  /** The most that this viewer can share here. */
  highest: Level;
  onCreated: (link: MadeLink) => void;
}

export function ShareForm({ run, hasThread, shown, highest, onCreated }: ShareFormProps): ReactElement {
  const [view, setView] = useState<LinkView>("run");
  const [level, setLevel] = useState<Level>(reaches(lowerOf(highest, shown), "usage") ? "usage" : "names");
  const [needsSignIn, setNeedsSignIn] = useState(false);
  const [noBreakpoints, setNoBreakpoints] = useState(false);
  const [step] = useState(() => new URLSearchParams(location.search).get("step") || null);
  const create = useAction(async (event: FormEvent<HTMLFormElement>) => {
    const { atStep, people, label, ...end } = valuesOf(event);
    const named = listIn(people);
    const terms = {
      ...(view === "run"
        ? { level, step: atStep && step }
        : { view: "conversation", thread: view === "thread", no_breakpoints: noBreakpoints }),
      expires_at: endOf(end),
      signed_in_only: needsSignIn,
      people: named.length > 0 ? named : null,
      label,
    };
    onCreated({ ...(await api<CreatedLink>("POST", `${runApiPath(run)}/shares`, terms)), view, needsSignIn });
  });
  return (
    <form method="post" onSubmit={create.run}>
      <div className="grid grid-cols-1 gap-5 sm:grid-cols-[minmax(0,5fr)_minmax(0,6fr)]">
        <div className="flex flex-col gap-3.5">
          {highest === "bodies" && (
            <Field label="Show">
              <Select value={view} onChange={(event) => setView(event.target.value as LinkView)}>
                <option value="run">The run, step by step</option>
                <option value="conversation">Only its conversation</option>
                {hasThread && <option value="thread">The whole thread’s conversation</option>}
              </Select>
            </Field>
          )}
          {view === "run" && (
            <Field label="Level">
              <Select value={level} onChange={(event) => setLevel(event.target.value as Level)}>
                {LEVELS.map((value) => (
                  <option key={value} value={value} disabled={!reaches(highest, value)}>
                    {LEVEL_WORDS[value].label}
                  </option>
                ))}
              </Select>
            </Field>
          )}
          <EndField days={7} required brief />
          {view === "run" && (
            <Checkbox
              name="atStep"
              label="Open on the selected step"
              hint={step === null && "Select a step first."}
              disabled={step === null}
              defaultChecked={step !== null}
            />
          )}
          <Checkbox
            label="Signed-in people only"
            checked={needsSignIn}
            onChange={({ target }) => setNeedsSignIn(target.checked)}
          />
          {needsSignIn && (
            <Field label="Only these people" hint="Their addresses. Leave it empty for anyone with an account.">
              <Input name="people" autoComplete="off" spellCheck={false} />
            </Field>
          )}
        </div>
        <div className="flex min-w-0 flex-col gap-3.5">
          <Field label="Label">
            <Input name="label" maxLength={100} autoComplete="off" placeholder="Optional, for you and admins" />
          </Field>
          {view === "run" ? (
            <SharePreview run={run} level={level} step={step} />
          ) : (
            <section aria-label="Preview" className="rounded-lg border bg-sunken">
              <p className="flex min-h-9 items-center border-b px-3 py-1.5 text-faint">
                They will see this{view === "thread" && ", and this end user’s later turns"}
              </p>
              <ConversationPreview
                run={run}
                thread={view === "thread"}
                noBreakpoints={{ checked: noBreakpoints, onChange: setNoBreakpoints }}
                className="max-h-72 p-3"
              />
            </section>
          )}
        </div>
      </div>
      {create.error && (
        <Notice tone="bad" className="mt-4">
          {create.error}
        </Notice>
      )}
      <DialogActions>
        <Button type="submit" variant="primary" icon={Link2} busy={create.busy}>
          Create link
        </Button>
      </DialogActions>
    </form>
  );
}
