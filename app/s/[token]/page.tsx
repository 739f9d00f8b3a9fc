import type { Metadata } from "next";
import type { ReactElement } from "react";
import { AccessEnded } from "@/app/_access/access-ended";
import { AccessGuard } from "@/app/_access/access-guard";
import { Logo } from "@/app/_ui/logo";
import { Frame } from "@/app/_ui/shell/shell";
import { Time } from "@/app/_ui/time";
import { accessOfLink, findLink } from "@/lib/access/links/open";
import { signedInViewer } from "@/lib/http/caller";
import type { QueryProps } from "@/lib/http/page";
import { stepIdAt } from "@/lib/reader/step-id-at";
import { previewOf } from "./preview";
import { SharedConversation } from "./shared-conversation";
import { SharedRun } from "./shared-run";

interface SharePageProps extends QueryProps {
  params: Promise<{ token: string }>;
}

export async function generateMetadata({ params }: SharePageProps): Promise<Metadata> {
  const preview = await previewOf((await params).token);
  return { ...preview, openGraph: { ...preview, siteName: "Runglass" }, referrer: "no-referrer" };
}

function SharedBy({ email, until }: { email: string; until: Date }): ReactElement {
  return (
    <>
      <Logo compact />
      <p className="ml-auto flex min-w-0 gap-x-1 text-xs text-muted max-sm:flex-col max-sm:items-end">
        <span className="max-w-full truncate">
          Shared by <span className="font-medium text-ink">{email}</span>
        </span>{" "}
        <span>
          until <Time at={until.toISOString()} />
        </span>
      </p>
    </>
  );
}

export default async function SharePage({ params, searchParams }: SharePageProps): Promise<ReactElement> {
  const [{ token }, query] = await Promise.all([params, searchParams]);
  const embedded = query.embed === "1";
  const found = await findLink(token);
  if (found.state !== "live") return <AccessEnded end={`link_${found.state}`} />;
  const access = await accessOfLink(found, await signedInViewer());
  if ("ended" in access) return <AccessEnded end={access.ended} />;

  const { projectName: project, runId: id, view, creator, expiresAt } = found.link;
  const step = await stepIdAt({ project, id }, found.link.step, found.level);
  const shared = { project, id, token, embedded };
  const page = view === "run" ? <SharedRun {...shared} step={step} /> : <SharedConversation {...shared} />;
  return (
    <AccessGuard access={access} share={token}>
      {embedded || view !== "run" ? (
        <main className="h-dvh bg-surface outline-none">{page}</main>
      ) : (
        <Frame bar={<SharedBy email={creator.email} until={expiresAt} />}>{page}</Frame>
      )}
    </AccessGuard>
  );
}
