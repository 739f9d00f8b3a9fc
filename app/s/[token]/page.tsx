import { Link2Off, Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { Logo } from "@/app/_ui/logo";
import { Frame } from "@/app/_ui/shell/shell";
import { Time } from "@/app/_ui/time";
import { DEAD_LINKS, findLink } from "@/lib/access/links/open";
import { signedInViewer } from "@/lib/http/caller";
import { signInPath, type SearchParams } from "@/lib/http/page";
import { SharedRun } from "./shared-run";

const PREVIEW = { title: "Shared run", description: "An agent's run, shared with Runglass." };

export const metadata: Metadata = { ...PREVIEW, openGraph: PREVIEW, referrer: "no-referrer" };

interface SharePageProps {
  params: Promise<{ token: string }>;
  searchParams: Promise<SearchParams>;
}

export default async function SharePage({ params, searchParams }: SharePageProps): Promise<ReactElement> {
  const { token } = await params;
  const found = await findLink(token);
  if (found.state !== "live") {
    const { cause, remedy } = DEAD_LINKS[found.state];
    return (
      <Frame bar={<Logo />}>
        <EmptyState icon={Link2Off} title={cause} heading="h1">
          {remedy}
        </EmptyState>
      </Frame>
    );
  }

  const { projectName, runId, step, signedInOnly, creator, expiresAt } = found.link;
  if (signedInOnly && (await signedInViewer()) === null) {
    const signIn = (
      <ButtonLink variant="primary" href={signInPath(`/s/${token}`, await searchParams)}>
        Sign in
      </ButtonLink>
    );
    return (
      <Frame bar={<Logo />}>
        <EmptyState icon={Lock} title="Sign in to see this run" heading="h1" actions={signIn}>
          This link is for people who have an account here.
        </EmptyState>
      </Frame>
    );
  }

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
    <Frame bar={bar}>
      <SharedRun project={projectName} id={runId} token={token} step={step} />
    </Frame>
  );
}
