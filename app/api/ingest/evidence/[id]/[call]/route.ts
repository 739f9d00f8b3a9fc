import { unserved } from "@/lib/http/sources/unserved";
import * as z from "zod";
import { readText } from "@/lib/http/body";
import { ingestRoute } from "@/lib/http/ingest-route";
import { tryParseJson } from "@/lib/json/parse";
import { answerCall } from "@/lib/features/transfer/receiver/answer-call";
import { CALLS, type CallName } from "@/lib/features/transfer/protocol/calls";

export const POST = ingestRoute(
  { params: z.object({ id: z.string(), call: z.enum(Object.keys(CALLS) as CallName[]) }) },
  async ({ key, params, request }) =>
    answerCall(key.project, params.id, params.call, tryParseJson(await readText(request))),
);

export const { GET, PUT, PATCH, DELETE } = unserved;
