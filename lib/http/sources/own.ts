import * as z from "zod";
import { runId } from "../../evidence/run-id";
import { noteFirstRun } from "../../features/connect/first-run";
import { receiveScore } from "../../features/notes/scores";
import { sentScore } from "../../sources/score";
import { readBody } from "../body";
import { ingestRoute } from "../ingest-route";
import { ingestEntries } from "../../store/ingest/ingest";

export const postEntries = ingestRoute(
  { params: z.object({ id: runId }), response: z.object({ next: z.number() }) },
  async ({ key, params, request }) => {
    const reply = await ingestEntries({ project: key.project, id: params.id }, await readBody(request));
    await noteFirstRun(key, params.id);
    return reply;
  },
);

export const postScore = ingestRoute(
  {
    summary: "Score a run or a step, before or after it comes",
    params: z.object({ id: runId }),
    body: sentScore,
    response: z.object({}),
    status: 201,
  },
  async ({ key, params, body }) => {
    await receiveScore({ project: key.project, id: params.id }, body);
    return {};
  },
);
