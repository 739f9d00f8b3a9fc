import { FolderSearch, Hourglass } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import { notFound, redirect } from "next/navigation";
import type { ReactElement } from "react";
import { EmptyState } from "@/app/_ui/empty-state";
import { runPath } from "@/app/_ui/paths";
import { pageViewer } from "@/lib/http/page";
import { locateRun } from "@/lib/reader/locate";
import { runId } from "@/lib/evidence/run-id";
import { LookAgain } from "./look-again";

export const metadata: Metadata = { title: "Finding the run" };

/** The address that a tracer gives out. It knows its run's id beforehand, but its key does not tell it the project. */
export default async function RunById({ params }: { params: Promise<{ id: string }> }): Promise<ReactElement> {
  const id = runId.safeParse((await params).id).data ?? notFound();
  const [first, ...others] = await locateRun(await pageViewer(`/r/${id}`), id);
  if (first === undefined) {
    return (
      <EmptyState icon={Hourglass} heading="h1" title="Waiting for this run">
        It opens here as soon as it begins. If it has begun already, it is in a project where you have no level, or its
        agent cannot reach this site.
        <LookAgain />
      </EmptyState>
    );
  }
  if (others.length === 0) redirect(runPath(first));

  const links = [first, ...others].map((run) => (
    <Link key={run.project} href={runPath(run)} className="underline">
      {run.project}
    </Link>
  ));
  return (
    <EmptyState icon={FolderSearch} heading="h1" title="Several projects have a run with this id" actions={links} />
  );
}
