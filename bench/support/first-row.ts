import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContextOptions } from "@playwright/test";
import { using } from "./explorer";

// A new window keeps both cores busy for a while, which is no part of following a link.
const NEW_WINDOW_MS = 1500;

const SHOWN = "The first row was drawn at";

/** Runs in the page. Playwright's own waiting looks only each half second, after the first few times. */
async function reportFirstRow({ rows, label }: { rows: string; label: string }): Promise<void> {
  do await new Promise(requestAnimationFrame);
  while (!document.evaluate(rows, document, null, XPathResult.BOOLEAN_TYPE).booleanValue);
  // A task that a frame's callback queues runs once that frame has been laid out and painted.
  setTimeout(() => console.debug(label, performance.now()));
}

/** From following a link, with an empty cache, to the first of `rows`, which is an XPath. */
export function openOnce(browser: Browser, url: string, rows: string, options: BrowserContextOptions): Promise<number> {
  return using(browser.newContext({ ...options, viewport: { width: 1360, height: 860 } }), async (context) => {
    const page = await context.newPage();
    await page.addInitScript(reportFirstRow, { rows, label: SHOWN });
    await sleep(NEW_WINDOW_MS);
    const [report] = await Promise.all([
      page.waitForEvent("console", { predicate: (message) => message.text().startsWith(SHOWN), timeout: 300_000 }),
      page.goto(url, { waitUntil: "commit" }),
    ]);
    await page.locator(rows).first().waitFor({ timeout: 300_000 });
    return Number(report.text().slice(SHOWN.length));
  });
}
