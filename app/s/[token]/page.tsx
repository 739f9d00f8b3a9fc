import type { Metadata } from "next";
import type { ReactElement } from "react";
import { AccessEnded } from "@/app/_access/access-ended";
import { AccessGuard } from "@/app/_access/access-guard";
import { Logo } from "@/app/_ui/logo";
import { Frame } from "@/app/_ui/shell/shell";
import { Time } from "@/app/_ui/time";
import { accessOfLink, findLink } from "@/lib/access/links/open";
import { signedInViewer } from "@/lib/http/caller";
import { SharedRun } from "./shared-run";

const PREVIEW = { title: "Shared run", description: "An agent's run, shared with Runglass." };

export const metadata: Metadata = { ...PREVIEW, openGraph: PREVIEW, referrer: "no-referrer" };

interface SharePageProps {
  params: Promise<{ token: string }>;
}

export default async function SharePage({ params }: SharePageProps): Promise<ReactElement> {
  const { token } = await params;
  const found = await findLink(token);
  if (found.state !== "live") return <AccessEnded end={`link_${found.state}`} />;
  const access = accessOfLink(found, await signedInViewer());
  if ("ended" in access) return <AccessEnded end={access.ended} />;

  const { projectName, runId, step, creator, expiresAt } = found.link;
  const bar = (
    <>
      <Logo compact />
      <p className="ml-auto flex min-w-0 gap-x-1 text-xs text-muted max-sm:flex-col max-sm:items-end">
        <span className="max-w-full truncate">
          Shared by <span className="font-medium text-ink">{creator.email}</span>
        </span>{" "}
        <span>
          until <Time at={expiresAt.toISOString()} />
        </span>
      </p>
    </>
  );
  return (
    <AccessGuard access={access} share={token}>
      <Frame bar={bar}>
        <SharedRun project={projectName} id={runId} token={token} step={step} />
      </Frame>
    </AccessGuard>
  );
}
