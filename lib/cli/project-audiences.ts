// The options of `project set` that say who else sees what.
import { InvalidArgumentError, Option } from "commander";
import { OPERATOR } from "../access/viewer";
import { validate } from "../errors/validate";
import { isLevel, type Level } from "../levels/level";
import { withItems } from "./option-values";
import { tell } from "./output";

export interface AudienceOptions {
  openLabel?: Record<string, Level>;
  embedOrigin?: string[];
  approver?: string[];
}

function withLabel(text: string, earlier: Record<string, Level> = {}): Record<string, Level> {
  const [, label, word] = /^(.+)=(\w+)$/.exec(text) ?? [];
  const level = word === "none" ? "bodies" : word;
  if (label !== undefined && isLevel(level)) return { ...earlier, [label]: level };
  throw new InvalidArgumentError("Give LABEL=LEVEL, such as user=names or metadata.customer=usage.");
}

export function audienceOptions(): Option[] {
  return [
    new Option("--open-label <label=level>", "show a label from a lower level; bodies closes it").argParser(withLabel),
    new Option("--embed-origin <origin>", "all origins that may embed its links; repeat it, or none").argParser(
      withItems,
    ),
    new Option("--approver <email>", "all who approve requests beside admins; repeat it, or none").argParser(withItems),
  ];
}

export async function applyAudienceOptions(name: string, options: AudienceOptions): Promise<void> {
  const { openLabel, embedOrigin, approver } = options;
  if ((openLabel ?? embedOrigin ?? approver) === undefined) return;
  const { audiencesChange, setAudiences } = await import("../access/audiences");
  const given = { open_labels: openLabel, embed_origins: embedOrigin, approvers: approver };
  const now = await setAudiences(OPERATOR, name, validate(audiencesChange, given, "the options"));
  for (const [label, level] of Object.entries(openLabel ?? {}))
    tell(`In ${name}, ${label} shows ${level === "bodies" ? "at bodies only" : `from ${level}`}.`);
  if (embedOrigin !== undefined)
    tell(`The links of ${name} can be embedded by ${now.embed_origins.join(", ") || "no other site"}.`);
  if (approver !== undefined) tell(`Requests in ${name} are approved by ${["admins", ...now.approvers].join(", ")}.`);
}
