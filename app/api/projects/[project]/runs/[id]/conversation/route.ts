import { levelToShow } from "@/lib/access/levels";
import { getConversation } from "@/lib/features/conversation/conversation";
import { conversation } from "@/lib/features/conversation/view";
import { route } from "@/lib/http/route";
import { flag, levelQuery, runParams } from "@/lib/http/run-params";

export const GET = route(
  {
    summary: "Only what the user said and what the run answered",
    openToLinks: true,
    openToConversationLinks: true,
    params: runParams,
    query: levelQuery.extend({ thread: flag.describe("The same end user's other runs in the thread too.") }),
    response: conversation,
  },
  async ({ viewer, params, query }) => {
    levelToShow(query.level ?? "bodies", "bodies");
    return getConversation(viewer, params, query.thread);
  },
);
