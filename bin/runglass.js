#!/usr/bin/env node
import { existsSync } from "node:fs";
import module from "node:module";
import { fileURLToPath } from "node:url";

const dist = new URL("../dist/", import.meta.url);
const command = new URL("cli/main.js", dist);
if (!existsSync(command)) {
  console.error("Runglass is not built yet. Run `npm run build` in its folder first.");
  process.exit(1);
}

// Most of a start is compiling code, which Node.js 22 and later can keep for the next one.
module.enableCompileCache?.();
process.env.RUNGLASS_DIST = fileURLToPath(dist);
await import(command.href);
