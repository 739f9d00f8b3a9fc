import type { Metadata } from "next";
import type { ReactElement } from "react";
import { RefreshOnReturn } from "@/app/_access/refresh-on-return";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { projectPath } from "@/app/_ui/paths";
import { readProject } from "@/lib/access/read-project";
import { orNotFound, pageViewer, type SearchParams } from "@/lib/http/page";
import { AudiencePreview } from "./audience-preview";
import { Kept } from "./kept";
import { WhoSees } from "./who-sees";

interface PrivacyPageProps {
  params: Promise<{ project: string }>;
  searchParams: Promise<SearchParams>;
}

export const metadata: Metadata = { title: "Privacy" };

export default async function PrivacyPage({ params, searchParams }: PrivacyPageProps): Promise<ReactElement> {
  const [{ project: name }, query] = await Promise.all([params, searchParams]);
  const viewer = await pageViewer(`${projectPath(name)}/privacy`, query);
  const { project, level } = await orNotFound(readProject(viewer, name));
  return (
    <PageBody>
      <RefreshOnReturn />
      <PageHeader title="Privacy" description={`Who sees what in the project “${name}”, and what is kept.`} />
      <WhoSees viewer={viewer} project={project} level={level} />
      <AudiencePreview project={name} level={level} />
      <Kept project={project} isAdmin={viewer.admin} run={typeof query.run === "string" ? query.run : undefined} />
    </PageBody>
  );
}
