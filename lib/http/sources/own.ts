import * as z from "zod";
import { runId } from "../../evidence/run-id";
import { readBody } from "../body";
import { ingestRoute } from "../ingest-route";
import { ingestEntries } from "../../store/ingest/ingest";

export const postEntries = ingestRoute(
  { params: z.object({ id: runId }), response: z.object({ next: z.number() }) },
  async ({ key, params, request }) => ingestEntries({ project: key.project, id: params.id }, await readBody(request)),
);
