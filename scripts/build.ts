// Builds dist/: the command, the evidence library and the site. With --cli, the command alone.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type BuildOptions, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { describeBundled } from "./bundled";

/** Leaves out what every start would load and nothing uses. */
const WITHOUT_UNUSED: Plugin = {
  name: "without-unused",
  setup(bundler) {
    // Half of zod is its messages in other languages. It imports English by itself.
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {}" }));
    // Prisma's adapter imports libsql's network clients, and lib/db/sqlite.ts gives it a connection instead.
    bundler.onResolve({ filter: /^@libsql\/client$/ }, ({ path }) => ({ path, namespace: "unused" }));
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export const createClient = null" }));
  },
};

const PRISMA_RUNTIME = "@prisma/client/runtime/client";

/** To import a CommonJS file, Node.js first scans it for exports, which for this one is a tenth of a command's start. */
const REQUIRE_PRISMA: Plugin = {
  name: "require-prisma",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${PRISMA_RUNTIME}$`) }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "required" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "required" }, () => ({
      contents: `module.exports = require("${PRISMA_RUNTIME}")`,
    }));
  },
};

/** Prisma's query compiler is a module of one base64 string. Importing it would keep that text twice on every thread. */
const READ_QUERY_COMPILER: Plugin = {
  name: "read-query-compiler",
  setup(bundler) {
    bundler.onResolve({ filter: /^@prisma\/client\/.*\.wasm-base64\.mjs$/ }, ({ path }) => ({
      path,
      namespace: "read",
    }));
    bundler.onLoad({ filter: /./, namespace: "read" }, ({ path }) => ({
      contents: `import { readFileSync } from "node:fs";
        export const wasm = Buffer.from(readFileSync(require.resolve("${path}"), "latin1").split('"')[1], "base64");`,
    }));
  },
};

const BUNDLE: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  external: Object.keys(manifest.dependencies),
  // Bundled CommonJS packages call `require`, which a module does not have.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  plugins: [WITHOUT_UNUSED, REQUIRE_PRISMA, READ_QUERY_COMPILER],
  logLevel: "warning",
};

const UNSHIPPED = /(node_modules|\.map|\.nft\.json)$/;

function runTool(file: string, ...args: string[]): void {
  execFileSync(process.execPath, [`node_modules/${file}`, ...args], {
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
}

async function buildCommand(): Promise<void> {
  rmSync("dist/cli", { recursive: true, force: true });
  const entryPoints = {
    main: "lib/cli/main.ts",
    "writer-thread": "lib/cli/threads/writer-thread.ts",
    "reader-thread": "lib/db/reader-thread.ts",
  };
  await build({ ...BUNDLE, entryPoints, outdir: "dist/cli", splitting: true });
  rmSync("dist/samples", { recursive: true, force: true });
  if (existsSync("samples")) cpSync("samples", "dist/samples", { recursive: true });
}

async function buildLibrary(): Promise<void> {
  await build({ ...BUNDLE, entryPoints: ["lib/library.ts"], outfile: "dist/evidence.js" });
  runTool(
    "dts-bundle-generator/dist/bin/dts-bundle-generator.js",
    "--silent",
    "--no-check",
    "--no-banner",
    "-o",
    "dist/evidence.d.ts",
    "lib/library.ts",
  );
}

/** Turbopack names an external package with a hash after it, and relies on symbolic links, which npm does not pack. */
function unhashPackageNames(folder: string): void {
  const hashed = new RegExp(`"(${Object.keys(manifest.dependencies).join("|")})-[0-9a-f]{16}`, "g");
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const file = `${folder}/${name}`;
    if (name.endsWith(".js")) writeFileSync(file, readFileSync(file, "utf8").replace(hashed, '"$1'));
  }
}

function buildSite(): void {
  runTool("next/dist/bin/next", "build");
  rmSync("dist/site", { recursive: true, force: true });
  // Next also copies whatever it thinks the server might read, which can be a .env file or a data folder. Packages
  // are left to npm, which installs the right native builds for each machine.
  for (const name of ["server.js", "package.json", ".next"])
    cpSync(`.next/standalone/${name}`, `dist/site/${name}`, {
      recursive: true,
      filter: (file) => !UNSHIPPED.test(file),
    });
  // These name the folder of the build, which the server does not use.
  for (const file of ["dist/site/server.js", "dist/site/.next/required-server-files.json"])
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(JSON.stringify(process.cwd()), '"."'));
  unhashPackageNames("dist/site/.next/server");
  cpSync(".next/static", "dist/site/.next/static", { recursive: true });
  cpSync("public", "dist/site/public", { recursive: true });
  writeFileSync("dist/site/built", new Date().toISOString());
}

const isCommandOnly = process.argv.includes("--cli");
if (!isCommandOnly) await import("./generate");
await buildCommand();
if (!isCommandOnly) await import("./build-sdk");
if (!isCommandOnly) await Promise.all([buildLibrary(), describeBundled(), buildSite()]);
