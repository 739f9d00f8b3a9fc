import { Refusal } from "../errors/refusal";
import type { Problem } from "../evidence/problem";
import { reaches, type Level } from "../levels/level";
import type { RunIdentity } from "../store/verify/verify-part";
import { partId } from "../evidence/run-id";
import type { RunDetail } from "./run-view";

/** A problem's message can quote content, so below bodies it is a code alone. */
export function shownProblems(problems: readonly Problem[], part: number, level: Level): RunDetail["problems"] {
  return problems.map(({ code, line, message }) => ({
    code,
    part,
    line,
    ...(reaches(level, "bodies") && { message }),
  }));
}

export function doesNotVerify(run: RunIdentity, part: number, problems: readonly Problem[], level: Level): Refusal {
  const causes = problems.slice(0, 3).map((problem) => (reaches(level, "bodies") ? problem.message : problem.code));
  return new Refusal(
    409,
    "not_verified",
    `${partId(run.id, part)} does not verify, so it is not replayed: ${causes.join("; ")}. The feed shows its events with ?unverified=1.`,
    { problems: shownProblems(problems, part, level) },
  );
}
