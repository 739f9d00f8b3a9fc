import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const ROOT = path.join(process.cwd(), "fixtures/cases");

/** See fixtures/cases/README.md. The keys that are not named here are those of a run in the API. */
export interface ExpectedRun {
  id: string;
  models?: string[];
  tools?: string[];
  cost_usd?: number | null;
  model_calls?: number;
  thread?: string;
  user?: string;
  error_contains?: string;
  failure_began_in?: string;
  readable?: string[];
  readable_tool_calls?: string[];
  media?: string[];
  tool_bodies?: Record<string, { args: string; result: string }>;
  max_duration_ms?: number;
  stored_nowhere?: string[];
}

export interface Case {
  name: string;
  runs: ExpectedRun[];
  not_listed?: string[];
}

const read = (name: string, file: string) => readFileSync(path.join(ROOT, name, file), "utf8");

export function cases(): Case[] {
  return readdirSync(ROOT, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => ({ name, ...JSON.parse(read(name, "expected.json")) }));
}

/** Sends a case's requests in turn, and gives the status of each reply. */
export async function sendCase(url: string, key: string, name: string) {
  const lines = read(name, "requests.jsonl")
    .replaceAll("example-ingest-key", key)
    .replaceAll("example-basic-credentials", btoa(`pk:${key}`));
  const statuses: number[] = [];
  for (const line of lines.trim().split("\n")) {
    const { method, path, headers, body } = JSON.parse(line);
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    await response.arrayBuffer();
    statuses.push(response.status);
  }
  return statuses;
}
