import { FeedError } from "../../feed/client/connection";
import { openFeed } from "../../feed/client/feed";
import { messageOf, Refusal } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import { tryParseJson } from "../../json/parse";
import { asObject, asString } from "../../json/value";
import { runPage, runView, type RunPage } from "../../reader/run-view";
import type { SiteReader } from "./site-reader";

const TIMEOUT_MS = 120_000;

function pathOf({ project, id }: RunName): string {
  return `/api/projects/${encodeURIComponent(project)}/runs/${encodeURIComponent(id)}`;
}

export function remoteReader(url: string, token: string): SiteReader {
  async function get(path: string, type: string): Promise<string> {
    const response = await fetch(url + path, {
      headers: { authorization: `Bearer ${token}` },
      // A redirect would take the token elsewhere.
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      const reason = messageOf(error.cause ?? error) || "no connection";
      throw new Refusal(
        503,
        "unreachable",
        `Cannot reach ${url} (${reason}). Check RUNGLASS_URL, and that the site is running.`,
      );
    });
    const text = await response.text();
    if (response.ok && response.headers.get("content-type")?.startsWith(type)) return text;
    const detail = asString(asObject(tryParseJson(text)).detail);
    const remedy =
      response.status === 401 ? " Check that RUNGLASS_TOKEN is a personal token, from your Account page." : "";
    const stranger = `${url} answered ${response.status}. Check that RUNGLASS_URL is the site's own address.`;
    throw new Refusal(response.status, "refused", detail === null ? stranger : detail + remedy);
  }
  const getJson = async (path: string): Promise<unknown> => JSON.parse(await get(path, "application/json"));
  const list = async (query: URLSearchParams): Promise<RunPage> => runPage.parse(await getJson(`/api/runs?${query}`));

  return {
    list,
    locate: async (id) => (await list(new URLSearchParams({ ids: id, include: "other" }))).runs,
    markdown: (run, level) => get(`${pathOf(run)}/markdown${level ? `?level=${level}` : ""}`, "text/markdown"),

    async follow(run, { level, omitPayloads, unverified }, onItems) {
      const held = runView.parse(await getJson(pathOf(run))).level;
      const feed = openFeed({
        url,
        token,
        project: run.project,
        run: run.id,
        level: level ?? held,
        payloads: omitPayloads ? "omit" : undefined,
        unverified,
        // The text is passed on, since parsing rounds large integers.
        parse: (line) => ({ ...(JSON.parse(line) as { type: string }), line: line.trim() }),
      });
      try {
        for await (const items of feed.batches()) await onItems(items.map(({ line }) => line));
      } catch (error) {
        throw error instanceof FeedError ? new Refusal(error.status, error.code, error.message) : error;
      }
    },
  };
}
