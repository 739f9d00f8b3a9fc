// The libraries that are compiled into dist/. npm does not install them with the package, so the package names them itself.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };

export const BUNDLED_DIR = "dist/bundled";

interface Library {
  /** Its folder, which is also its key in the lockfile. */
  path: string;
  name: string;
  version: string;
  license: string;
}

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|notice|copying)/i;
const SHIPPED_SOURCE = /(?<!\.test|\.d)\.tsx?$/;
// It comes in through the style sheet, which the search below does not read.
const STYLE_LIBRARIES = ["node_modules/tailwindcss"];

/** Follows every import of the site, the command and the library, as their bundlers do. */
async function bundledFolders(): Promise<string[]> {
  const sources = ["app", "lib"].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => `${folder}/${name}`),
  );
  const { metafile } = await build({
    entryPoints: ["proxy.ts", ...sources.filter((file) => SHIPPED_SOURCE.test(file))],
    external: Object.keys(manifest.dependencies),
    loader: { ".css": "empty", ".woff2": "empty" },
    bundle: true,
    splitting: true,
    platform: "node",
    mainFields: ["module", "main"],
    format: "esm",
    outdir: "unwritten",
    write: false,
    metafile: true,
    logLevel: "error",
  });
  const folders = Object.keys(metafile.inputs).flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []);
  return [...new Set([...folders, ...STYLE_LIBRARIES])].sort();
}

function noticeOf({ path, name, version, license }: Library): string {
  const files = readdirSync(path, { withFileTypes: true }).filter(
    (file) => file.isFile() && NOTICE_FILE.test(file.name),
  );
  const texts = files.map((file) => readFileSync(`${path}/${file.name}`, "utf8").trim());
  const text = texts.join("\n\n") || `Its package has no licence file. See https://www.npmjs.com/package/${name}.`;
  return `${name} ${version} (${license})\n\n${text}\n`;
}

function sbomOf(libraries: readonly Library[]): object {
  const components = libraries.map(({ name, version, license }) => ({
    type: "library",
    name,
    version,
    purl: `pkg:npm/${name.replace("@", "%40")}@${version}`,
    licenses: [{ expression: license }],
  }));
  return {
    bomFormat: "CycloneDX",
    specVersion: "1.5",
    metadata: { component: { type: "application", name: manifest.name, version: manifest.version } },
    components: [...new Map(components.map((component) => [component.purl, component])).values()],
  };
}

/** A project of just these libraries, which is what `npm audit` reads. Aliases let it hold two versions of one. */
function projectOf(libraries: readonly Library[]): { project: object; lock: object } {
  const named = libraries.map(({ path, name, version, license }) => {
    const alias = path === `node_modules/${name}` ? name : `${name}-${version}`;
    return { alias, range: alias === name ? version : `npm:${name}@${version}`, entry: { name, version, license } };
  });
  const project = {
    name: `${manifest.name}-bundled`,
    private: true,
    dependencies: Object.fromEntries(named.map(({ alias, range }) => [alias, range])),
  };
  const packages = Object.fromEntries(named.map(({ alias, entry }) => [`node_modules/${alias}`, entry]));
  return { project, lock: { name: project.name, lockfileVersion: 3, packages: { "": project, ...packages } } };
}

export async function describeBundled(): Promise<void> {
  const libraries = (await bundledFolders()).map((path): Library => {
    const { name, version, license } = JSON.parse(readFileSync(`${path}/package.json`, "utf8")) as Partial<Library>;
    if (!name || !version || typeof license !== "string") throw new Error(`${path} is bundled, and names no licence.`);
    return { path, name, version, license };
  });
  const { project, lock } = projectOf(libraries);
  const files = { "package.json": project, "package-lock.json": lock, "sbom.cdx.json": sbomOf(libraries) };

  mkdirSync(BUNDLED_DIR, { recursive: true });
  for (const [name, value] of Object.entries(files))
    writeFileSync(`${BUNDLED_DIR}/${name}`, `${JSON.stringify(value, null, 2)}\n`);
  const notices = ["Runglass includes these libraries, each under its own licence.\n", ...libraries.map(noticeOf)];
  writeFileSync(`${BUNDLED_DIR}/NOTICES.txt`, [...new Set(notices)].join(`\n${"-".repeat(80)}\n`));
}
