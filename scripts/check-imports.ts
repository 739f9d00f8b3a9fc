// Part of `npm run lint`. In every folder, at any depth, imports among its files and subfolders run one way, and no
// feature imports another. No two files of lib/ export one name. ESLint holds the top of lib/ to its stated order.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";

const ROOTS = ["lib", "sdk/src"];
const FEATURES = "lib/features";

/** For each file or folder, the siblings that it imports from, each with an import that shows it. */
const siblings = new Map<string, Map<string, string>>();

const DECLARED = /^export (?:async )?(?:function\*?|const|class|interface|type) (\w+)/gm;
const exporters = new Map<string, Set<string>>();

function noteImport(file: string, specifier: string): void {
  const from = file.replace(/\.tsx?$/, "").split("/");
  const to = path.posix.join(path.posix.dirname(file), specifier.replace(/\.js$/, "")).split("/");
  const depth = from.findIndex((segment, index) => segment !== to[index]) + 1;
  const [importer, imported] = [from.slice(0, depth).join("/"), to.slice(0, depth).join("/")];
  if (depth > 0)
    siblings.set(importer, (siblings.get(importer) ?? new Map()).set(imported, `${file} imports ${specifier}`));
}

function circlesFrom(name: string, trail: readonly string[], done: Set<string>): string[][] {
  if (trail.includes(name)) return [[...trail.slice(trail.indexOf(name)), name]];
  if (done.has(name)) return [];
  done.add(name);
  return [...(siblings.get(name)?.keys() ?? [])].flatMap((next) => circlesFrom(next, [...trail, name], done));
}

function describe(circle: string[]): string {
  const imports = circle.slice(1).map((to, index) => siblings.get(circle[index] as string)?.get(to));
  return [`Imports run in a circle: ${circle.join(" > ")}`, ...imports].join("\n  ");
}

for (const root of ROOTS) {
  for (const name of readdirSync(root, { recursive: true, encoding: "utf8" })) {
    const file = `${root}/${name.replaceAll(path.sep, "/")}`;
    if (!/\.tsx?$/.test(file) || /\.test\.ts$|\/generated\//.test(file)) continue;
    const source = readFileSync(file, "utf8");
    for (const { fileName } of ts.preProcessFile(source).importedFiles)
      if (fileName.startsWith(".")) noteImport(file, fileName);
    for (const [, name = ""] of root === "lib" ? source.matchAll(DECLARED) : [])
      exporters.set(name, (exporters.get(name) ?? new Set()).add(file));
  }
}

const done = new Set<string>();
const faults = [...siblings].flatMap(([name, imported]) => [
  ...circlesFrom(name, [], done).map(describe),
  ...(path.posix.dirname(name) === FEATURES ? [...imported.values()] : []).map(
    (example) => `A feature imports another: ${example}. Move what they share to a folder before ${FEATURES}.`,
  ),
]);
for (const [name, files] of exporters)
  if (files.size > 1) faults.push(`${name} is exported by ${[...files].join(" and ")}. Share one, or name them apart.`);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length === 0 ? 0 : 1;
