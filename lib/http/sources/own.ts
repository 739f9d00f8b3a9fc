import * as z from "zod";
import { runId } from "../../evidence/run-id";
import { noteFirstRun } from "../../features/connect/first-run";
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
