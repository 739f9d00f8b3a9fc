import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { runPath, type Client } from "./client";
import { ROOT, scratchDir } from "./command";

export const FILES = path.join(ROOT, "fixtures/files");

export interface FileCase {
  name: string;
  input: string;
  runs: { id: string; models: string[]; tools: string[]; readable: string[] }[];
}

/** See fixtures/files/README.md. */
export function fileCases(root = FILES): FileCase[] {
  const names = existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => path.basename(name) === "expected.json")
    .map((name) => ({
      name: path.dirname(name),
      input: path.join(root, path.dirname(name), "input"),
      runs: JSON.parse(readFileSync(path.join(root, name), "utf8")).runs,
    }));
}

export const fileCase = (name: string) => fileCases().find((each) => each.name === name) as FileCase;

/** The files below a folder, by their paths from it. */
export function filesIn(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.map((entry) => path.join(entry.parentPath, entry.name)).sort();
  return new Map(files.map((file) => [path.relative(folder, file), readFileSync(file)]));
}

export function folderOf(files: Iterable<[string, string | Buffer]>, folder = scratchDir()) {
  for (const [name, content] of files) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** All that a reader can learn of a run's steps and totals, but not how or when they arrived. */
export async function contentOf(reader: Client, id: string, project?: string) {
  const run = await reader.run(id, project);
  const { steps } = await reader.json(`${runPath(id, project)}/outline?plumbing=1`);
  const details = [];
  for (const step of steps) {
    const { events: _, ...detail } = await reader.json(
      `${runPath(id, project)}/step?step=${encodeURIComponent(step.id)}`,
    );
    details.push(detail);
  }
  const { status, title, answer, agent, started_at, ended_at, input_tokens, output_tokens, cost_usd } = run;
  const names = { models: run.models.toSorted(), tools: run.tools.toSorted(), count: run.steps };
  const facts = {
    status,
    title,
    answer,
    agent,
    started_at,
    ended_at,
    input_tokens,
    output_tokens,
    cost_usd,
  };
  return { ...facts, ...names, steps: details.sort((left, right) => left.id.localeCompare(right.id)) };
}
