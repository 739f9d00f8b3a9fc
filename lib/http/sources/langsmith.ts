import { requireIngestKey } from "../../access/tokens";
import { replyToOne, sourceRoute, type Protocol } from "./source-route";
import type { Receipt } from "../../sources/batch";

const LANGSMITH: Protocol = {
  source: "langsmith",
  async identify(request) {
    const secret = request.headers.get("x-api-key");
    return { key: await requireIngestKey(secret), secrets: [secret] };
  },
};

/** The protocol has no partial success, and a failure would have the client send the good steps again. */
function accepted({ rejections }: Receipt): Response {
  return Response.json(rejections[0] ? { rejected: rejections.length, detail: rejections[0].message } : {}, {
    status: 202,
  });
}

export const postBatch = sourceRoute(LANGSMITH, async ({ store }) =>
  accepted(await store({ name: "langsmith_batch" })),
);

export const postMultipart = sourceRoute(LANGSMITH, async ({ request, store }) =>
  accepted(await store({ name: "langsmith_multipart", contentType: request.headers.get("content-type") ?? "" })),
);

/** Both `POST /runs` and `PATCH /runs/{id}`. */
export const sendOne = sourceRoute(LANGSMITH, async ({ params, store }) =>
  replyToOne(await store({ name: "langsmith_run", patchedId: params.id }), {}, 202),
);
