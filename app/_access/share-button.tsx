"use client";

import { Link2, Share2 } from "lucide-react";
import { useState, type FormEvent, type ReactElement } from "react";
import type { CreatedLink, ListedLink } from "@/lib/access/links/manage";
import { LEVELS, lowerOf, reaches, type Level } from "@/lib/levels/level";
import { api } from "../_ui/api";
import { Button } from "../_ui/button";
import { CopyButton } from "../_ui/copy-button";
import { Dialog, DialogActions } from "../_ui/dialog";
import { Checkbox, Field, Input, Select } from "../_ui/field";
import { LEVEL_WORDS } from "../_ui/level-badge";
import { Notice } from "../_ui/notice";
import { runApiPath } from "../_ui/paths";
import { Time } from "../_ui/time";
import { useAction } from "../_ui/use-action";
import { useLoaded } from "../_ui/use-loaded";
import { EndField, endOf } from "./end-field";
import { valuesOf } from "./form-dialog";
import { LinkTable } from "./links";
import { SharePreview } from "./share-preview";

interface ShareProps {
  run: { project: string; id: string };
  /** The level that the page shows, which the form starts no higher than. */
  shown: Level;
  /** The most that this viewer can share here. Null if the project allows no links. */
  highest: Level | null;
}

function ShareForm({
  run,
  shown,
  highest,
  onCreated,
}: ShareProps & { highest: Level; onCreated: (link: CreatedLink) => void }): ReactElement {
  const [level, setLevel] = useState<Level>(reaches(lowerOf(highest, shown), "usage") ? "usage" : "names");
  const [step] = useState(() => new URLSearchParams(location.search).get("step") || null);
  const create = useAction(async (event: FormEvent<HTMLFormElement>) => {
    const { atStep, signedInOnly, ...end } = valuesOf(event);
    const terms = { level, expires_at: endOf(end), step: atStep && step, signed_in_only: signedInOnly !== undefined };
    onCreated(await api<CreatedLink>("POST", `${runApiPath(run)}/shares`, terms));
  });
  return (
    <form method="post" onSubmit={create.run}>
      <div className="grid grid-cols-1 gap-5 sm:grid-cols-[minmax(0,5fr)_minmax(0,6fr)]">
        <div className="flex flex-col gap-3.5">
          <Field label="Level">
            <Select value={level} onChange={(event) => setLevel(event.target.value as Level)}>
              {LEVELS.map((value) => (
                <option key={value} value={value} disabled={!reaches(highest, value)}>
                  {LEVEL_WORDS[value].label}
                </option>
              ))}
            </Select>
          </Field>
          <EndField days={7} required />
          <Checkbox
            name="atStep"
            label="Open on the selected step"
            hint={step === null && "Select a step first."}
            disabled={step === null}
            defaultChecked={step !== null}
          />
          <Checkbox name="signedInOnly" label="Signed-in people only" />
        </div>
        <SharePreview run={run} level={level} step={step} />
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

function Created({ link }: { link: CreatedLink }): ReactElement {
  return (
    <Field
      label="Share link"
      hint={
        <>
          Copy it now, since it is not shown again. It works until <Time at={link.expires_at} />.
        </>
      }
    >
      <div data-shown-once className="flex gap-2">
        <Input
          readOnly
          autoFocus
          value={link.url}
          onFocus={(event) => event.target.select()}
          className="min-w-0 flex-1 font-mono text-xs"
        />
        <CopyButton text={link.url} labelled />
      </div>
    </Field>
  );
}

function Sharing({ run, shown, highest }: ShareProps): ReactElement {
  const [created, setCreated] = useState<CreatedLink | null>(null);
  const existing = useLoaded(created?.id ?? "", (signal) =>
    api<{ links: ListedLink[] }>("GET", `${runApiPath(run)}/shares`, undefined, signal),
  );
  const links = existing.value?.links ?? [];
  const [revokedId, setRevokedId] = useState<string | null>(null);
  const isRevoked = created !== null && created.id === revokedId;
  return (
    <div className="flex flex-col gap-5">
      {highest === null && (
        <Notice>This project allows no share links. An admin can allow them in its settings.</Notice>
      )}
      {isRevoked && <Notice tone="good">The link is revoked, and opens nothing now.</Notice>}
      {highest !== null && (created === null || isRevoked) && (
        <ShareForm run={run} shown={shown} highest={highest} onCreated={setCreated} />
      )}
      {created !== null && !isRevoked && <Created link={created} />}
      {links.length > 0 && (
        <LinkTable
          links={links}
          show={new Set(links.map(({ creator }) => creator)).size > 1 ? ["creator"] : []}
          onRevoked={(id) => {
            if (id === created?.id) setRevokedId(id);
            existing.retry();
          }}
        />
      )}
    </div>
  );
}

export function ShareButton(props: ShareProps): ReactElement {
  const trigger = (
    <Button size="sm" icon={Share2}>
      <span className="max-md:sr-only">Share</span>
    </Button>
  );
  return (
    <Dialog
      title="Share this run"
      description="A link opens this run, and nothing else of the site."
      trigger={trigger}
      wide
    >
      <Sharing {...props} />
    </Dialog>
  );
}
