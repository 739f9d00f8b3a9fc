// The errors of tools, for which the logs have no words of their own.
import { CANCELLED } from "../../../evidence/event";
import { excerptOf } from "../../excerpt";

const ERROR_LENGTH = 500;

/** The error of a tool or a turn that the user turned down or cut off, which is no failure. */
export const STOPPED_BY_USER = `${CANCELLED}: The user stopped it.`;

/** The error of a turn that one of the user's hooks ended. */
export const STOPPED_BY_HOOK = `${CANCELLED}: A hook stopped it.`;

/** The error of a model call whose agent was killed while it answered. */
export const CUT_OFF = `${CANCELLED}: The agent stopped before the reply was whole.`;

/** The error of a model call whose stream was lost or left, and whose agent went on. */
export const BROKE_OFF = `${CANCELLED}: The reply broke off, and the model was called again.`;

/** The error of a tool call that its agent skipped or gave up. */
export const NO_RESULT = `${CANCELLED}: The call was left without a result.`;

export function errorOfResult(result: string): string {
  return excerptOf(result, ERROR_LENGTH) || "The tool failed.";
}
