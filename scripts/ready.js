// Brings a clone to where it can run: installs if the lockfile is new, and builds if any source is.
// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";

const SOURCES = [
  "app",
  "lib",
  "prisma",
  "public",
  "samples",
  "scripts",
  "sdk/src",
  "next.config.js",
  "proxy.ts",
  "package-lock.json",
];

function changedAt(name) {
  if (!existsSync(name)) return 0;
  const stats = statSync(name);
  const inside = stats.isDirectory() ? readdirSync(name).map((entry) => changedAt(path.join(name, entry))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

function npm(args, why) {
  console.error(why);
  const { status } = spawnSync(`npm ${args}`, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// npm runs `prepare` before it packs, when it installs from a git URL, and after an install in the clone itself.
// Only the first two need a build.
const { npm_lifecycle_event: script, npm_command: command, npm_config_local_prefix: project } = process.env;
if (script === "prepare" && !["pack", "publish"].includes(command) && project === process.cwd()) process.exit();

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json"))
  npm("ci --include=dev", "Installing what Runglass needs…");
if (changedAt("dist/site/built") < Math.max(...SOURCES.map(changedAt))) npm("run -s build", "Building Runglass…");
