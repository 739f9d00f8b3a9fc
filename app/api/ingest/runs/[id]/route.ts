import * as z from "zod";
import { readText } from "@/lib/http/body";
import { ingestRoute } from "@/lib/http/route";
import { runId } from "@/lib/runs/run-id";
import { appendEntries, parseEntryBatch } from "@/lib/runs/write/own-protocol";

export const POST = ingestRoute(
  { params: z.object({ id: runId }), response: z.object({ next: z.number() }) },
  async ({ key, params, request }) =>
    appendEntries({ project: key.project, id: params.id }, parseEntryBatch(await readText(request))),
);
