import type { ReactElement } from "react";
import { projectPath } from "@/app/_ui/paths";
import type { UserViewer } from "@/lib/access/viewer";
import { listRuns } from "@/lib/features/search/list";
import { runQuery } from "@/lib/features/search/query";
import type { SearchParams } from "@/lib/http/page";
import { hiddenFiltersIn } from "@/lib/reader/filter/hidden";
import { runFilter } from "@/lib/reader/filter/query";
import { highestIn, scopeOf } from "@/lib/reader/scope";
import { whyAddressIsBad } from "../_address/bad-address";
import { OverviewPage } from "./overview-page";

const overviewAddress = runFilter.omit({ project: true, q: true, ids: true, level: true });

/** Of one project, or of all of the viewer's. */
export async function overviewOf(viewer: UserViewer, address: SearchParams, project?: string): Promise<ReactElement> {
  const scope = await scopeOf(viewer, { project });
  const mistake = whyAddressIsBad(project === undefined ? "/overview" : projectPath(project), address, overviewAddress);
  if (mistake !== null) return mistake;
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
