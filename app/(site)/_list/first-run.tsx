import { ChartNoAxesGantt } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { api } from "@/app/_ui/api";
import { Button, ButtonLink } from "@/app/_ui/button";
import { CodeBlock } from "@/app/_ui/code-block";
import { EmptyState } from "@/app/_ui/empty-state";
import { Notice } from "@/app/_ui/notice";
import { projectApiPath, projectPath } from "@/app/_ui/paths";
import type { ShellProject } from "@/app/_ui/shell/site-nav";
import { useAction } from "@/app/_ui/use-action";
import { DropZone } from "./import-archive";
import type { Importer } from "./use-import";

function Way({
  title,
  words,
  action,
  children,
}: {
  title: string;
  words: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <section className="flex flex-col gap-3 p-4">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <div className="flex-1 basis-64">
          <h3 className="font-medium">{title}</h3>
          <p className="text-muted">{words}</p>
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** The empty list: the ways to get a run in. It fills by itself when one arrives. */
export function FirstRun({
  projects,
  writable,
  importer,
}: {
  projects: readonly ShellProject[];
  writable: readonly string[];
  importer: Importer;
}): ReactElement {
  const project = writable[0] ?? projects[0]?.name ?? "default";
  const samples = useAction(() => api("POST", `${projectApiPath(project)}/samples`));
  return (
    <div className="mx-auto max-w-2xl px-4 pb-10">
      <div className="-mb-6">
        <EmptyState icon={ChartNoAxesGantt} title="No runs yet">
          Runs appear here the moment they begin.
        </EmptyState>
      </div>
      <div className="divide-y rounded-xl border shadow-control">
        <Way
          title="Connect an agent"
          words="Send runs with OpenTelemetry, LangChain, LangSmith, Proviras or provrun."
          action={
            <ButtonLink variant="primary" prefetch={false} href={`${projectPath(project)}/connect`}>
              Connect an agent
            </ButtonLink>
          }
        />
        {writable.length > 0 && (
          <Way
            title="Look around first"
            words="A few made-up runs, labelled as samples."
            action={
              <Button busy={samples.busy} onClick={() => samples.run()}>
                Add sample runs
              </Button>
            }
          >
            {samples.error && <Notice tone="bad">{samples.error}</Notice>}
          </Way>
        )}
        <Way title="Import recorded runs" words="Your coding agent’s logs, another explorer’s export, or run folders.">
          {writable.length > 0 && <DropZone project={project} importer={importer} />}
          <CodeBlock code={`npx runglass import path/to/runs${project === "default" ? "" : ` --project ${project}`}`} />
        </Way>
      </div>
    </div>
  );
}
