// How a tool of Codex ended. Its result has no field for that.
import { asFinite, asObject, asString, type Json } from "../../../json/value";
import { errorOfExit, exitCodeIn } from "../../exit-code";
import type { Micros } from "../../fact";
import { textIn } from "../../fields";
import type { Fields } from "../item";
import type { Dialogue } from "./dialogue";
import { errorOfResult, STOPPED_BY_USER } from "./tool-errors";

// Codex's own words. What a tool printed comes after a header, so it cannot be taken for them.
const REFUSED =
  /^(?:(?:apply_patch verification|exec_command|write_stdin|Script) failed|unsupported (?:custom tool )?call|failed to parse function arguments|unable to locate image|patch rejected|execution error)\b/;
const STOPPED = /^(?:Wall time: .*\n)?(?:aborted|(?:patch|exec command) rejected) by user/;

export class CodexTools {
  private readonly failed = new Set<string>();
  /** Results are logged in the order of the calls, so one may wait for a slower tool. Its item does not. */
  private readonly ends = new Map<string, Micros | undefined>();
  /** Of the commands that have run inside the `exec` tool since the last result. */
  private innerExitCode = 0;

  constructor(private readonly dialogue: Dialogue) {}

  /** An item has its call's id, unless a script or the user ran it. It may come long after the call's result. */
  noteItem({ id, status, source, exit_code: code }: Fields): void {
    const callId = asString(id) ?? "";
    if (this.dialogue.hasCalled(callId)) {
      if (status === "failed") this.failed.add(callId);
      if (status === "failed" || status === "completed") this.ends.set(callId, this.dialogue.now);
    } else if (source !== "user_shell" && this.dialogue.waitingFor.length > 0)
      this.innerExitCode ||= asFinite(code) ?? 0;
  }

  /** `wrapped` is the output as JSON, in which older versions give the exit code. */
  end(callId: string, output: Json | undefined, wrapped: Fields): void {
    const { exit_code: embedded } = asObject(wrapped.metadata);
    const result = embedded === undefined ? output : wrapped.output;
    const text = textIn(result);
    const code = asFinite(embedded) ?? exitCodeIn(text) ?? this.innerExitCode;
    const hasFailed = this.failed.delete(callId) || REFUSED.test(text);
    const words = hasFailed ? errorOfResult(text.replace(/^Wall time: .*\nOutput:/, "")) : undefined;
    const error = STOPPED.test(text) ? STOPPED_BY_USER : (errorOfExit(code) ?? words);
    this.dialogue.endTool(callId, result, { error, endedAt: this.ends.get(callId) });
    this.ends.delete(callId);
    this.innerExitCode = 0;
  }
}
