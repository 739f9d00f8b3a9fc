import type { Viewer } from "../access/viewer";
import { database } from "../db/client";
import { payloadOf } from "../evidence/payload";
import { answerOf } from "../feed/answer";
import { reaches, type Level } from "../levels/level";
import type { Summary } from "../outline/summary";
import { listFiles, OUTPUT } from "../store/log/files";
import { readEventAt } from "../store/log/read-events";
import type { RunName } from "../evidence/run-id";
import type { RunDetail } from "./run-view";
import { openRun, type OpenedRun } from "./open-run";
import { viewOf } from "./view";
import { problemsIn } from "../evidence/problem";
import { shownProblems } from "./problems";

async function answerAt(runKey: number, position: number): Promise<string | null> {
  const stored = await readEventAt(await database(), runKey, position);
  return answerOf(payloadOf((await stored?.readPayload()) ?? null)) || null;
}

async function finalAnswer({ row }: OpenedRun): Promise<string | null> {
  const { answer } = JSON.parse(row.summary) as Summary;
  const hasAnswered = row.status === "completed" || row.status === "waiting";
  if (answer === null || !hasAnswered || row.evidence === "broken") return null;
  const said = await answerAt(row.key, answer.position);
  if (said !== null || answer.stepId === undefined) return said;
  // Some instrumentation sends the messages apart from the call.
  const step = await (
    await database()
  ).step.findUnique({ where: { runKey_id: { runKey: row.key, id: answer.stepId } } });
  return step?.amendedAt ? answerAt(row.key, step.amendedAt) : null;
}

async function outputsOf({ parts }: OpenedRun): Promise<NonNullable<RunDetail["outputs"]>> {
  const db = await database();
  const outputs = parts.map(async ({ runKey, number: part }) =>
    (await listFiles(db, { runKey, part }, OUTPUT)).map((file) => ({ part, ...file })),
  );
  return (await Promise.all(outputs)).flat();
}

export async function getRun(viewer: Viewer, name: RunName, asked?: Level): Promise<RunDetail> {
  const run = await openRun(viewer, name, asked);
  const { parts, level } = run;
  return {
    ...viewOf(run.row, level),
    problems: parts.flatMap((part) => shownProblems(problemsIn(part.problems), part.number, level)),
    output_problems: parts.flatMap((part) => shownProblems(problemsIn(part.outputProblems), part.number, level)),
    seals: parts.flatMap(({ number, sealedAt, keyId }) =>
      sealedAt && keyId ? [{ part: number, sealed_at: sealedAt, key_id: keyId }] : [],
    ),
    ...(reaches(level, "bodies") && { answer: await finalAnswer(run), outputs: await outputsOf(run) }),
  };
}
