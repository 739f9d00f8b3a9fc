import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { ROOT } from "../support/command";

const APP = path.join(ROOT, "app");

export function appFiles() {
  return readdirSync(APP, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
    .map((file) => ({ segments: file.split(path.sep), source: readFileSync(path.join(APP, file), "utf8") }));
}

// Methods that share one handler, which refuses everyone alike. e2e/api/unserved.test.ts calls each of them.
const UNSERVED = /^export const \{([\w, ]+)\} = unserved;$/m;

function addressOf(segments: string[]) {
  const folders = segments.slice(0, -1).filter((segment) => !segment.startsWith("("));
  return `/${folders.join("/")}`;
}

/** Each as `GET /api/runs` or `PAGE /account`. Any mention of a method counts, however it is exported. */
export function routesInTree() {
  return appFiles().flatMap(({ segments, source }) => {
    const address = addressOf(segments);
    const { name } = path.parse(segments.at(-1) ?? "");
    if (name === "page") return [`PAGE ${address}`];
    if (name !== "route") return [];
    const code = source.replace(/^\s*\/\/.*/gm, "").replace(UNSERVED, "");
    const methods =
      code.match(/\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g) ?? (UNSERVED.test(source) ? [] : ["UNKNOWN"]);
    return [...new Set(methods)].map((method) => `${method} ${address}`);
  });
}

export function unservedInTree() {
  return appFiles().flatMap(({ segments, source }) =>
    (UNSERVED.exec(source)?.[1]?.match(/\w+/g) ?? []).map((method) => `${method} ${addressOf(segments)}`),
  );
}
