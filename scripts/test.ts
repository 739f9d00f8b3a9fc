// `npm test`: the unit and integration tests, then the browser tests.
import { spawnSync } from "node:child_process";
import { findBrowser, NO_BROWSER } from "../e2e/support/chromium";

const OPTIONAL = [
  ["RUNGLASS_TEST_PYTHON", "everything in Python", "an interpreter that has langgraph and langchain-openai"],
  ["RUNGLASS_TEST_POSTGRES", "everything on PostgreSQL", "a server's address, and the tests run on it instead"],
  ["RUNGLASS_TEST_WEED", "the bucket", "the path of SeaweedFS's weed"],
  ["RUNGLASS_TEST_POSTGRES_BIN", "several instances under faults, which need the bucket too", "the folder of initdb"],
] as const;

function passes(tool: string, ...args: string[]): boolean {
  return spawnSync(process.execPath, [`node_modules/${tool}`, ...args], { stdio: "inherit" }).status === 0;
}

function browserTestsPass(): boolean {
  if (findBrowser() !== undefined) return passes("@playwright/test/cli.js", "test");
  console.error(NO_BROWSER);
  return false;
}

// Stopping at the first failure leaves it at the end of the output, where people and cut logs look.
const passed = passes("vitest/vitest.mjs", "run") && browserTestsPass();
for (const [name, subject, value] of OPTIONAL)
  if (!process.env[name]) console.log(`Skipped: ${subject}. Set ${name} to ${value}.`);
process.exitCode = passed ? 0 : 1;
