import type { Metadata } from "next";
import type { ReactElement } from "react";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { projectPath } from "@/app/_ui/paths";
import { orNotFound, pageViewer, type SearchParams } from "@/lib/http/page";
import { connection, connectionOf } from "@/lib/features/connect/connection";
import { settings } from "@/lib/site/settings";
import { Connect } from "./connect";

interface ConnectPageProps {
  params: Promise<{ project: string }>;
  searchParams: Promise<SearchParams>;
}

export const metadata: Metadata = { title: "Connect" };

export default async function ConnectPage({ params, searchParams }: ConnectPageProps): Promise<ReactElement> {
  const [{ project }, query] = await Promise.all([params, searchParams]);
  const viewer = await pageViewer(`${projectPath(project)}/connect`, query);
  const initial = connection.parse(await orNotFound(connectionOf(viewer, project)));
  return (
    <PageBody>
      <PageHeader
        title="Connect an agent"
        description={`Send runs to the project “${project}” from the code that you already have.`}
      />
      <Connect key={project} project={project} url={settings().url} isAdmin={viewer.admin} initial={initial} />
    </PageBody>
  );
}
