import { runAsMarkdown } from "@/lib/features/handoff/markdown";
import { NO_STORE } from "@/lib/http/problem";
import { route } from "@/lib/http/route";
import { levelQuery, runParams } from "@/lib/http/run-params";

const MARKDOWN = "text/markdown; charset=utf-8";

export const GET = route(
  { summary: "A run as Markdown, with its failing step", params: runParams, query: levelQuery, produces: [MARKDOWN] },
  async ({ viewer, params, query }) =>
    new Response(await runAsMarkdown(viewer, params, query.level), {
      headers: { ...NO_STORE, "Content-Type": MARKDOWN },
    }),
);
