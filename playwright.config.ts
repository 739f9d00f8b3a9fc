import { defineConfig } from "@playwright/test";
import { findHeadlessShell, LAUNCH_OPTIONS } from "./e2e/support/chromium";

// Tests of the password hash itself are in e2e/api.
process.env.RUNGLASS_TEST_QUICK_SIGN_IN = "1";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  globalSetup: "./e2e/support/before-run.ts",
  workers: 2,
  // This only ends a test that hangs. A busy machine takes several times as long as an idle one.
  timeout: 300_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    launchOptions: { ...LAUNCH_OPTIONS, executablePath: findHeadlessShell() ?? LAUNCH_OPTIONS.executablePath },
    viewport: { width: 1360, height: 860 },
  },
});
