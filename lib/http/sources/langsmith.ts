import { requireIngestKey } from "../../access/tokens";
import { replyToOne, sourceRoute, type Protocol } from "./source-route";
import type { Receipt } from "../../sources/batch";
import { jsonOf } from "../../sources/fields";
import { scoreOfFeedback, verdictOfFeedback } from "../../sources/langsmith/feedback";
import { removeSentScore, updateSentScore } from "../../store/scores/amend";
import { storeLooseScores } from "../../store/scores/place";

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

export const postFeedback = sourceRoute(LANGSMITH, async ({ key, text }) => {
  const score = scoreOfFeedback(jsonOf(await text(), "The body"));
  await storeLooseScores(key.project, [score]);
  return Response.json({ id: score.id });
});

export const patchFeedback = sourceRoute(LANGSMITH, async ({ key, params, text }) => {
  await updateSentScore(key.project, params.id ?? "", verdictOfFeedback(jsonOf(await text(), "The body")));
  return Response.json({});
});

export const deleteFeedback = sourceRoute(LANGSMITH, async ({ key, params }) => {
  await removeSentScore(key.project, params.id ?? "");
  return Response.json({});
});
