// Labels are content, so they show at bodies. An admin may open chosen ones of a project to a lower level.
import * as z from "zod";
import { lowerOf, reaches, type Level } from "./level";

export const OPENABLE_KINDS = ["user", "release", "environment", "agent", "tag", "metadata"] as const;

export type OpenableKind = (typeof OPENABLE_KINDS)[number];

/** By a label's name, as `labelName` spells it. A label that is absent shows at bodies only. */
export type OpenLabels = Readonly<Partial<Record<string, Level>>>;

export const labelName = z
  .string()
  .max(200)
  .regex(
    /^(?:user|release|environment|agent|tag|tag\.\P{C}+|metadata\.[^=\p{C}]+)$/u,
    "must be user, release, environment, agent, tag, tag.NAME or metadata.KEY",
  );

export function openLabelsIn(stored: string): OpenLabels {
  return JSON.parse(stored) as OpenLabels;
}

/** `key` is a key of the metadata, or one tag. For `agent` it is the level of names that may be content. */
export function levelOfLabel(open: OpenLabels, kind: OpenableKind, key?: string): Level {
  const one = key === undefined ? undefined : open[`${kind}.${key}`];
  return lowerOf(open[kind] ?? "bodies", one ?? "bodies") ?? "bodies";
}

/** The labels that a level sees only because they were opened. */
export function labelsOpenTo(open: OpenLabels, level: Level): string[] {
  if (level === "bodies") return [];
  return Object.keys(open)
    .filter((name) => reaches(level, open[name] ?? "bodies"))
    .sort();
}
