import type { RunName } from "../evidence/run-id";

/** Notified when anything is added to a run's log. */
export function runTopic({ project, id }: RunName): string {
  return `run:${project}/${id}`;
}

export function isRunTopic(topic: string): boolean {
  return topic.startsWith("run:");
}

/** Notified when a row of a project's list changes. */
export function listTopic(project: string): string {
  return `list:${project}`;
}

/** On PostgreSQL, every topic goes through this one. */
export const CHANNEL = "runglass";
