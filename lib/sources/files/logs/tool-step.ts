// What a logged tool call and its result become in a step.
import { asObject, type Json } from "../../../json/value";
import { actionOf } from "../../../outline/coding/action";
import { plainOutput } from "../../../outline/conversation/terminal";
import { subjectOfCommand, subjectOfFiles } from "../../excerpt";
import type { SourceStep } from "../../fact";
import { textIn } from "../../fields";

/** Text alone becomes a string. */
export function outputOfResult(content: Json | undefined): Json | undefined {
  const isText = Array.isArray(content) && content.every((block) => typeof asObject(block).text === "string");
  return isText || typeof content === "string" ? plainOutput(textIn(content)) : content;
}

/** What the run's outline says of a tool call, so that a page need not load every body. */
export function aimOf(tool: string | undefined, input: Json | undefined): Pick<SourceStep, "subject" | "files"> {
  const action = actionOf(tool, input);
  if (action === null) return {};
  if (action.type === "command") return { subject: subjectOfCommand(action.command) };
  const paths = action.type === "read" ? [action.path] : [...new Set(action.edits.map(({ path }) => path))];
  const subject = subjectOfFiles(paths);
  return { subject, files: action.type === "read" ? { read: paths } : { changed: paths } };
}
