"use client";

import { Share2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { ListedLink } from "@/lib/access/links/manage";
import type { Level } from "@/lib/levels/level";
import { api } from "../_ui/api";
import { Button } from "../_ui/button";
import { CodeBlock } from "../_ui/code-block";
import { CopyButton } from "../_ui/copy-button";
import { Dialog } from "../_ui/dialog";
import { Field, Input } from "../_ui/field";
import { Notice } from "../_ui/notice";
import { projectPath, runApiPath } from "../_ui/paths";
import { Time } from "../_ui/time";
import { useLoaded } from "../_ui/use-loaded";
import { LinkTable } from "./links";
import { ShareForm, type MadeLink, type ShareFormProps } from "./share-form";

interface ShareProps extends Omit<ShareFormProps, "highest" | "onCreated"> {
  /** Null if the project allows no links. */
  highest: Level | null;
  /** Those that may frame the project's links. */
  origins: readonly string[];
}

function Embedding({ link, run, origins }: { link: MadeLink } & Pick<ShareProps, "run" | "origins">): ReactElement {
  const title = link.view === "run" ? "Agent run" : "Conversation";
  const snippet = `<iframe src="${link.embed_url}" title="${title}" width="100%" height="480" style="border: 0"></iframe>`;
  return (
    <details>
      <summary className="font-medium">Embed it in your own app</summary>
      <CodeBlock code={snippet} className="mt-2" />
      <p className="mt-1.5 text-xs text-faint wrap-anywhere">
        {origins.length > 0 ? `It shows in pages of ${origins.join(", ")}.` : "No site may frame it yet."} An admin
        lists the origins under{" "}
        <a href={`${projectPath(run.project)}/privacy`} target="_blank" className="link">
          Privacy
        </a>
        .
      </p>
    </details>
  );
}

function Created({ link }: { link: MadeLink }): ReactElement {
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

function Sharing({ run, highest, origins, ...form }: ShareProps): ReactElement {
  const [created, setCreated] = useState<MadeLink | null>(null);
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
        <ShareForm {...form} run={run} highest={highest} onCreated={setCreated} />
      )}
      {created !== null && !isRevoked && <Created link={created} />}
      {created !== null && !isRevoked && !created.needsSignIn && (
        <Embedding link={created} run={run} origins={origins} />
      )}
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
      description="A link opens what you choose here, and nothing else of the site."
      trigger={trigger}
      wide
    >
      <Sharing {...props} />
    </Dialog>
  );
}
