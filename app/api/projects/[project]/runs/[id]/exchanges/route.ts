import { route } from "@/lib/http/route";
import { flag, levelQuery, runParams } from "@/lib/http/run-params";
import { runExchanges } from "@/lib/reader/exchange-view";
import { getExchanges } from "@/lib/reader/exchanges";

export const GET = route(
  {
    summary: "What a run was asked, and what it replied",
    openToLinks: true,
    params: runParams,
    query: levelQuery.extend({ unverified: flag }),
    response: runExchanges,
  },
  ({ viewer, params, query }) => getExchanges(viewer, params, query),
);
