// Makes the README's pictures from the sample runs. Build first, then: npx tsx scripts/screenshots.ts
import { chromium, expect } from "@playwright/test";
import { signIn } from "../e2e/support/browser";
import { LAUNCH_OPTIONS } from "../e2e/support/chromium";
import { Site } from "../e2e/support/site";

const WIDTH = 1440;

const site = await Site.start();
const browser = await chromium.launch(LAUNCH_OPTIONS);
try {
  const page = await browser.newPage({
    viewport: { width: WIDTH, height: 330 },
    deviceScaleFactor: 2,
    timezoneId: "UTC",
  });
  const capture = async (name: string): Promise<void> => {
    await page.mouse.move(0, 0);
    await page.evaluate("document.fonts.ready");
    await page.screenshot({ path: `docs/images/${name}.png`, animations: "disabled" });
  };

  const engineer = await site.member("bodies");
  await engineer.text("/api/projects/default/samples", { method: "POST" });
  await signIn(page, engineer);
  const triage = page.getByRole("row").filter({ hasText: "incident-triage" });
  await triage.waitFor();
  await capture("list");

  await page.setViewportSize({ width: WIDTH, height: 700 });
  await triage.getByRole("link").first().click();
  await expect(page.getByRole("treeitem").first()).toContainText("$", { timeout: 60_000 });
  await capture("run");
} finally {
  await browser.close();
  await site.close();
}
