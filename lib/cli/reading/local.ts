import { OPERATOR } from "../../access/viewer";
import { listenToOtherProcesses } from "../../db/notifications";
import { followRun } from "../../features/feed/follow";
import { runAsMarkdown } from "../../features/handoff/markdown";
import { listRuns } from "../../features/search/list";
import { runQuery } from "../../features/search/query";
import { parseQuery } from "../../http/query";
import { locateRun } from "../../reader/locate";
import { runPage } from "../../reader/run-view";
import { requireRun } from "../require-run";
import type { SiteReader } from "./site-reader";

export const localReader: SiteReader = {
  list: async (query) => runPage.parse(await listRuns(OPERATOR, parseQuery(runQuery, query))),
  locate: (id) => locateRun(OPERATOR, id),

  async markdown(run, level) {
    await requireRun(run.project, run.id);
    return runAsMarkdown(OPERATOR, run, level);
  },

  async follow(run, { level = "bodies", ...wish }, onItems) {
    await requireRun(run.project, run.id);
    const stream = await followRun(OPERATOR, run, {
      route: "feed",
      level,
      after: 0,
      format: "ndjson",
      stay: false,
      ...wish,
    });
    listenToOtherProcesses();
    const linesIn = (bytes: Uint8Array): string[] => new TextDecoder().decode(bytes).split("\n").slice(0, -1);
    await stream?.pipe((bytes) => onItems(linesIn(bytes)), new AbortController().signal);
  },
};
