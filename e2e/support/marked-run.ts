import { runPath, type Client } from "./client";
import { must } from "./office";
import { event, piece } from "./writer";

const at = (second: number) => new Date(Date.UTC(2026, 2, 1, 9, 0, second)).toISOString();

/** A failed run with `marker` in every place that can hold words, and a payload too large for a chunk. */
export function markedRun(marker: string, labels: object = {}) {
  const said = `about ${marker}`;
  const about = { title: said, thread_id: said, user: marker, tags: [marker], release: marker, metadata: { said } };
  const call = { span_id: "m", model: "gpt-4o-mini" };
  const request = [{ role: "user", content: `${said} `.repeat(12_000) }];
  const runglass = { ...about, ...labels };
  return [
    event("run_created", { agent: "support", runglass, note: said }, { input: said }, at(0)),
    event("step_started", call, { request: said }, at(1)),
    piece("m", `${said} is typed here, and then some more words follow it so that nothing is held back at all`),
    event("model_called", { ...call, input_tokens: 9000, output_tokens: 20 }, { request, response: said }, at(2)),
    event("span_recorded", { span_id: said, name: `ask ${said}`, attributes: { said } }, undefined, at(3)),
    event(
      "step_failed",
      { span_id: "t", parent_span_id: said, tool: "refund", error: `Timeout: ${said}` },
      { args: { said } },
      at(4),
    ),
    event("run_failed", { error: `Timeout: ${said}` }, undefined, at(5)),
  ];
}

export async function scoreMarked(key: Client, id: string, marker: string) {
  for (const score of [
    { name: "helpful", value: 1, comment: `since ${marker}` },
    { name: "tone", value: marker, step: `about ${marker}` },
  ])
    await must(key.send("POST", `/api/ingest/runs/${id}/scores`, score));
}

/** All that the API says of a run and its project, in one text. */
export async function repliesOn(reader: Client, id: string, project = "default") {
  const ofRun = [
    "",
    "/replay",
    "/feed?level=bodies",
    "/outline",
    "/exchanges",
    "/conversation",
    "/notes",
    "/scores",
    "/events/2",
  ];
  const paths = [
    ...ofRun.map((end) => runPath(id, project) + end),
    ...["problems", "breakdown?by=user", "breakdown?by=release"].map((end) => `/api/projects/${project}/${end}`),
    ...["runs?", "runs/download?", "runs/values?field=tag&", "views?"].map((end) => `/api/${end}project=${project}`),
    "/api/inbox",
  ];
  return (await Promise.all(paths.map((path) => reader.text(path)))).join("\n");
}

/** What an erasure must leave as it was. */
export async function figuresOf(reader: Client, id: string, project?: string) {
  const figures = await reader.json(`${runPath(id, project)}?level=usage`);
  const { steps } = await reader.json(`${runPath(id, project)}/outline?level=usage`);
  return { ...figures, steps: [figures.steps, steps], stored: null, bodies_erased_at: null, seals: null };
}
