import { TriangleAlert } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { ReadersButton } from "@/app/_access/readers";
import { EraseItem } from "@/app/_access/removal/erase-item";
import { AskingProvider, RequestButton } from "@/app/_access/requests/ask";
import { ShareButton } from "@/app/_access/share-button";
import { ReviewBar } from "@/app/_run/review-bar";
import { RunExplorer } from "@/app/_run/run-explorer";
import { ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { runPath } from "@/app/_ui/paths";
import { embedOriginsIn } from "@/lib/access/audiences";
import { levelOnRun } from "@/lib/access/levels";
import { readProject } from "@/lib/access/read-project";
import { isRefusal } from "@/lib/errors/refusal";
import { orNotFound, orRefusal, pageViewer, type SearchParams } from "@/lib/http/page";
import { isLevel, lowerOf, reaches } from "@/lib/levels/level";
import { getRun } from "@/lib/reader/get-run";
import { readOpening } from "@/lib/features/feed/opening";

interface RunPageProps {
  params: Promise<{ project: string; id: string }>;
  searchParams: Promise<SearchParams>;
}

// The id and not the title, which is content and would stay in the browser's history.
export async function generateMetadata({ params }: RunPageProps): Promise<Metadata> {
  return { title: `Run ${(await params).id}` };
}

function nullIfRefused(error: unknown): null {
  if (isRefusal(error)) return null;
  throw error;
}

export default async function RunPage({ params, searchParams }: RunPageProps): Promise<ReactElement> {
  const [name, query] = await Promise.all([params, searchParams]);
  const viewer = await pageViewer(runPath(name), query);
  const ownLevel = (await levelOnRun(viewer, name)) ?? notFound();
  // An address from a colleague may name a level above this viewer's, and should still open.
  const level = isLevel(query.level) && reaches(ownLevel, query.level) ? query.level : ownLevel;
  const stored = await orRefusal(() => orNotFound(getRun(viewer, name, level)));
  if (typeof stored === "string") {
    const again = <ButtonLink href={runPath(name)}>Try again</ButtonLink>;
    return (
      <>
        <ReviewBar run={{ project: name.project, id: name.id }} />
        <EmptyState icon={TriangleAlert} title="This run cannot be read just now" heading="h1" actions={again}>
          {stored}
        </EmptyState>
      </>
    );
  }
  const opening = stored.evidence === "sealed" ? await readOpening(viewer, name, level).catch(nullIfRefused) : "";
  // The check may just have found that the run no longer verifies.
  const run = opening === null ? await orNotFound(getRun(viewer, name, level)) : stored;
  // An approved request raises the level on this run alone, and cannot be passed on.
  const { project, level: projectLevel } = await orNotFound(readProject(viewer, name.project));
  const hasThread = run.thread !== null;
  const actions = (
    <>
      <RequestButton />
      <ShareButton
        run={name}
        hasThread={hasThread}
        shown={level}
        highest={lowerOf(projectLevel, project.linkCeiling)}
        origins={embedOriginsIn(project)}
      />
      {viewer.admin && <ReadersButton run={name} />}
    </>
  );
  const explorer = (
    <RunExplorer
      run={run}
      opening={opening ?? ""}
      ownLevel={ownLevel}
      reader={{ email: viewer.email, admin: viewer.admin }}
      actions={actions}
      menu={viewer.admin && <EraseItem run={name} />}
    />
  );
  if (project.ceiling === null || projectLevel === project.ceiling || reaches(projectLevel, run.stored ?? "bodies"))
    return explorer;
  return (
    <AskingProvider run={name} hasThread={hasThread} level={ownLevel} ceiling={project.ceiling}>
      {explorer}
    </AskingProvider>
  );
}
