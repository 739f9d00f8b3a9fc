import { maskText } from "../masking/text";
import { plainOutput } from "../outline/conversation/terminal";
import { clipUnits } from "./fields";

const SUBJECT_LENGTH = 120;

/** Masks first, since a credential that is cut in two is no longer known by its shape. */
export function excerptOf(text: string, length: number): string {
  return clipUnits(maskText(plainOutput(text.trim())), length);
}

export function subjectOfCommand(command: string): string {
  return excerptOf(command, SUBJECT_LENGTH).replace(/\s+/g, " ");
}

export function subjectOfFiles(paths: readonly string[]): string {
  return excerptOf(paths.map((path) => path.split(/[/\\]/).at(-1)).join(", "), SUBJECT_LENGTH);
}
