import { defineConfig } from "@playwright/test";
import { LAUNCH_OPTIONS } from "./e2e/support/chromium";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: LAUNCH_OPTIONS, viewport: { width: 1360, height: 860 } },
});
