import path from "node:path";
import { captures, replay, type Capture } from "./captures";
import { runPath, type Client } from "./client";
import { ROOT } from "./command";
import type { Site } from "./site";
import { until } from "./wait";
import { event, piece, smallRun } from "./writer";

/** A site that is to be filled needs these, so that its runs settle at once. */
export const QUICK_SETTLING = { RUNGLASS_SETTLE_SECONDS: "1" };

/** Something of every kind that a site stores: each source, a run of two parts, an open one, a large payload. */
export async function fillSite(site: Site) {
  const admin = await site.member("bodies", { admin: true });
  const ingest = await site.ingest();
  await site.ok(["import", path.join(ROOT, "samples")]);
  for (const protocol of ["proviras", "otlp", "langsmith"] as const) {
    const finished = captures([protocol]).find(({ expected }) =>
      expected.per_run.every((run) => run.status === "success"),
    );
    await replay(site.url, ingest.token as string, finished as Capture);
  }
  await until(async () => (await listed(admin)).every(({ evidence }) => evidence !== "open"), "the runs to settle");

  const labels = { user: "customer-17", tags: ["urgent"], title: "A train to Zürich and 東京" };
  await (await site.writer("labelled")).append(event("run_created", { runglass: labels }), ...smallRun().slice(1));
  await (
    await site.writer("large")
  ).append(...smallRun({ prompt: "a long prompt ".repeat(100_000), model: "gpt-4o-mini" }));
  await (await site.writer("two-parts")).append(...smallRun(), event("note_added"), event("run_completed"));
  await (await site.writer("deleted")).append(...smallRun());
  await site.ok(["delete", "--run", "deleted", "--yes"]);
  await (await site.writer("open")).append(event("run_created"), piece("a1", "Hel"));
  return { admin, ingest };
}

export async function listed(reader: Client, query = ""): Promise<{ id: string; evidence: string }[]> {
  return (await reader.json(`/api/runs?limit=200&${query}`)).runs;
}

/** All that a reader can learn of the runs. A replay is given only for a run that verifies. */
export async function contentOf(reader: Client) {
  const runs = await listed(reader);
  const details = runs.map(async ({ id, evidence }) => ({
    run: await reader.run(id),
    feed: evidence === "sealed" ? await reader.items(`${runPath(id)}/feed?level=bodies`) : null,
    replay: evidence === "sealed" ? await reader.items(`${runPath(id)}/replay`) : null,
  }));
  return { runs: await Promise.all(details), found: await searchResults(reader) };
}

export function searchResults(reader: Client) {
  const queries = ["q=zurich", "q=東京", "q=hello", "model=small-1"];
  return Promise.all(queries.map(async (query) => (await listed(reader, query)).map(({ id }) => id)));
}
