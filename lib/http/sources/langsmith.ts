import { requireIngestKey } from "../../access/tokens";
import { placeRecord } from "../../store/ingest/loose-steps";
import { factsOfUpload } from "../../sources/langsmith/facts";
import { readMultipart } from "../../sources/langsmith/multipart";
import { readBatch, readSingle, type Upload } from "../../sources/langsmith/upload";
import { replyToOne, sourceRoute, type Delivery, type Protocol } from "./source-route";

const LANGSMITH: Protocol = {
  source: "langsmith",
  async identify(request) {
    const secret = request.headers.get("x-api-key");
    return { key: await requireIngestKey(secret), secrets: [secret] };
  },
};

/** The protocol has no partial success, and a failure would have the client send the good steps again. */
async function accept({ append }: Delivery, upload: Upload): Promise<Response> {
  const rejections = await append(factsOfUpload(upload));
  return Response.json(rejections[0] ? { rejected: rejections.length, detail: rejections[0].message } : {}, {
    status: 202,
  });
}

export const postBatch = sourceRoute(LANGSMITH, async (delivery) => accept(delivery, readBatch(await delivery.body())));

export const postMultipart = sourceRoute(LANGSMITH, async (delivery) =>
  accept(delivery, await readMultipart(await delivery.body(), delivery.request.headers.get("content-type") ?? "")),
);

/** Both `POST /runs` and `PATCH /runs/{id}`. */
export const sendOne = sourceRoute(LANGSMITH, async ({ key, params, body, append }) => {
  const upload = readSingle(await body(), params.id);
  for (const record of upload.records) await placeRecord(key.project, record);
  return replyToOne(await append(factsOfUpload(upload)), {}, 202);
});
