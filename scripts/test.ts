// `npm test`: the unit and integration tests, then the browser tests.
import { spawnSync } from "node:child_process";
import { findBrowser, NO_BROWSER } from "../e2e/support/chromium";

function passes(tool: string, ...args: string[]): boolean {
  return spawnSync(process.execPath, [`node_modules/${tool}`, ...args], { stdio: "inherit" }).status === 0;
}

function browserTestsPass(): boolean {
  if (findBrowser() !== undefined) return passes("@playwright/test/cli.js", "test");
  console.error(NO_BROWSER);
  return false;
}

const results = [passes("vitest/vitest.mjs", "run"), browserTestsPass()];
if (!process.env.RUNGLASS_TEST_POSTGRES)
  console.log("Not tested: PostgreSQL. Set RUNGLASS_TEST_POSTGRES to a server's address to run the same tests on it.");
process.exitCode = results.every(Boolean) ? 0 : 1;
