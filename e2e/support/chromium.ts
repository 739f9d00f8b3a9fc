import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import which from "which";

const HEADLESS_SHELL = "chromium-headless-shell";
const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", HEADLESS_SHELL];
const ON_MACOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export const NO_BROWSER =
  "The browser tests need Chromium or Chrome, and none was found. Install one (`apt-get install chromium`, or " +
  "`npx playwright install chromium`), or set RUNGLASS_TEST_BROWSER to its path.";

export function findBrowser(): string | undefined {
  const candidates = [
    process.env.RUNGLASS_TEST_BROWSER,
    ...NAMES.map((name) => which.sync(name, { nothrow: true })),
    ON_MACOS,
    chromium.executablePath(),
  ];
  return candidates.find((file): file is string => Boolean(file) && existsSync(file as string));
}

/** Chromium without the browser's own windows, which would be made anew for each test and cost as much as the test. */
export function findHeadlessShell(): string | null {
  return process.env.RUNGLASS_TEST_BROWSER ? null : which.sync(HEADLESS_SHELL, { nothrow: true });
}

export const LAUNCH_OPTIONS = {
  executablePath: findBrowser(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
  ],
};
