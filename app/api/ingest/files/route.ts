import { noteFirstRun } from "@/lib/features/connect/first-run";
import { storeImport } from "@/lib/features/transfer/receiver/store-import";
import { readBody } from "@/lib/http/body";
import { ingestRoute } from "@/lib/http/ingest-route";
import { unserved } from "@/lib/http/sources/unserved";
import { importReply } from "@/lib/sources/files/request";

export const POST = ingestRoute({ response: importReply }, async ({ key, request }) => {
  const reply = await storeImport(key.project, await readBody(request));
  await noteFirstRun(key, reply.runs[0]?.id);
  return reply;
});

export const { GET, PUT, PATCH, DELETE } = unserved;
