import * as z from "zod";
import { giveScore, takeScoreBack } from "@/lib/features/notes/scores";
import { route } from "@/lib/http/route";
import { runParams } from "@/lib/http/run-params";
import { getScores } from "@/lib/reader/annotations/read";
import { annotationQuery, scorePage, scoreView } from "@/lib/reader/annotation-views";
import { newScore, stepId } from "@/lib/sources/score";

export const GET = route(
  { summary: "A run's scores, oldest first", params: runParams, query: annotationQuery, response: scorePage },
  ({ viewer, params, query }) => getScores(viewer, params, query),
);

export const POST = route(
  { summary: "Score a run or a step", params: runParams, body: newScore, response: scoreView, status: 201 },
  ({ viewer, params, body }) => giveScore(viewer, params, body),
);

export const DELETE = route(
  {
    summary: "Take your own score back",
    params: runParams,
    query: z.object({ name: newScore.shape.name, step: stepId.optional() }),
  },
  ({ viewer, params, query }) => takeScoreBack(viewer, params, query),
);
