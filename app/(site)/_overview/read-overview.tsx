import type { ReactElement } from "react";
import type { UserViewer } from "@/lib/access/viewer";
import { listRuns } from "@/lib/features/search/list";
import { runQuery } from "@/lib/features/search/query";
import type { SearchParams } from "@/lib/http/page";
import { hiddenFiltersIn } from "@/lib/reader/filter/hidden";
import { highestIn, scopeOf } from "@/lib/reader/scope";
import { OverviewPage } from "./overview-page";

/** Of one project, or of all of the viewer's. */
export async function overviewOf(viewer: UserViewer, address: SearchParams, project?: string): Promise<ReactElement> {
  const scope = await scopeOf(viewer, { project });
  const [newest] = (await listRuns(viewer, runQuery.parse({ project, level: "names", limit: 1 }))).runs;
  return (
    <OverviewPage
      project={project}
      level={highestIn(scope.values()) ?? "names"}
      hidden={await hiddenFiltersIn(scope, address)}
      newestAt={newest?.started_at ?? null}
    />
  );
}
