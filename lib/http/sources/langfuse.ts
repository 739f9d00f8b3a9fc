import { randomUUID } from "node:crypto";
import type { Refusal } from "../../errors/refusal";
import { noteRefusal } from "../../features/connect/refusals";
import { jsonOf } from "../../sources/fields";
import { readIngestion, scoreOfLangfuse } from "../../sources/langfuse/scores";
import { storeScores } from "../../store/scores/store";
import { refusalHeaders } from "../problem";
import { OTLP } from "./otlp";
import { sourceRoute, type Protocol } from "./source-route";

export function refuseLangfuse(refusal: Refusal): Response {
  const { status, code, message } = refusal;
  return Response.json({ message, error: code }, { status, headers: refusalHeaders(refusal) });
}

const LANGFUSE: Protocol = { ...OTLP, refuse: refuseLangfuse };

export const postIngestion = sourceRoute(LANGFUSE, async ({ key, text }) => {
  const events = readIngestion(await text());
  await storeScores(
    key.project,
    events.flatMap(({ read }) => (read.phase === "score" ? read : [])),
  );
  const reply = { successes: [] as object[], errors: [] as object[] };
  for (const { id, read } of events) {
    if (read.phase === "score") reply.successes.push({ id, status: 201 });
    else {
      noteRefusal(key.project, LANGFUSE.source, read);
      reply.errors.push({ id, status: 400, message: read.message, error: read.code });
    }
  }
  return Response.json(reply, { status: 207 });
});

export const postLangfuseScore = sourceRoute(LANGFUSE, async ({ key, text }) => {
  const score = scoreOfLangfuse(jsonOf(await text(), "The body"));
  await storeScores(key.project, [score]);
  return Response.json({ id: score.id ?? randomUUID() });
});
