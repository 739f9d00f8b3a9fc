import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { ROOT } from "../support/command";

const APP = path.join(ROOT, "app");

export function appFiles() {
  return readdirSync(APP, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.[cm]?[jt]sx?$/.test(file))
    .map((file) => ({ segments: file.split(path.sep), source: readFileSync(path.join(APP, file), "utf8") }));
}

/** Each as `GET /api/runs` or `PAGE /account`. Any mention of a method counts, however it is exported. */
export function routesInTree() {
  return appFiles().flatMap(({ segments, source }) => {
    const address = `/${segments
      .slice(0, -1)
      .filter((segment) => !segment.startsWith("("))
      .join("/")}`;
    const { name } = path.parse(segments.at(-1) ?? "");
    if (name === "page") return [`PAGE ${address}`];
    if (name !== "route") return [];
    const methods = source.replace(/^\s*\/\/.*/gm, "").match(/\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g) ?? [
      "UNKNOWN",
    ];
    return [...new Set(methods)].map((method) => `${method} ${address}`);
  });
}
