import { unserved } from "@/lib/http/sources/unserved";
import { ingestRoute } from "@/lib/http/ingest-route";
import { closedCall } from "@/lib/features/transfer/protocol/calls";
import { Receiver } from "@/lib/features/transfer/receiver/receiver";

export const POST = ingestRoute({ body: closedCall.request, response: closedCall.reply }, async ({ key, body }) => ({
  closed: await new Receiver(key.project).closed(body.folders),
}));

export const { GET, PUT, PATCH, DELETE } = unserved;
