// Makes the README's pictures from the sample runs and some made-up ones. Build first, then: npx tsx scripts/screenshots.ts
import { chromium, expect } from "@playwright/test";
import { signIn } from "../e2e/support/browser";
import { LAUNCH_OPTIONS } from "../e2e/support/chromium";
import { secondsIn } from "../e2e/support/explorer";
import { tell, type Told } from "../e2e/support/finding";
import { Site } from "../e2e/support/site";

const WIDTH = 1440;
// Shortly before the samples, in the seconds that `tell` counts.
const FIRST_AT = (Date.parse("2026-10-05T08:30Z") - Date.parse(secondsIn(0))) / 1000;
const MADE_UP: [title: string, told: Told][] = [
  ["Where is my parcel? It was due in Zürich on Friday.", { seconds: 3.4, tokens: 2140 }],
  [
    "Refund order A-1042, the grinder arrived broken",
    { agent: "billing", model: "gpt-5", seconds: 12.8, tokens: 8420 },
  ],
  [
    "Find a train from Lyon to Turin on the 14th",
    { agent: "travel", seconds: 30, error: "TimeoutError: the timetable did not answer in 30 s" },
  ],
  [
    "Summarise last week's failed deploys",
    { agent: "release-notes", model: "claude-sonnet-4-5", seconds: 41.2, tokens: 31_600 },
  ],
  ["Change the delivery address of order A-0977", { seconds: 2.1, tokens: 1730 }],
  ["Why was I charged twice in September?", { agent: "billing", model: "gpt-5", seconds: 9.6, tokens: 6210 }],
];

const site = await Site.start();
const browser = await chromium.launch(LAUNCH_OPTIONS);
try {
  const page = await browser.newPage({
    viewport: { width: WIDTH, height: 520 },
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
  for (const [at, [title, told]] of MADE_UP.entries())
    await tell(site, `made-up-${at}`, { ...told, at: FIRST_AT - at * 1370, about: { title } });
  await Promise.all([page.waitForRequest("**/changes"), signIn(page, engineer)]);
  const triage = page.getByRole("row").filter({ hasText: "incident-triage" });
  await triage.waitFor();
  await capture("list");

  await page.setViewportSize({ width: WIDTH, height: 700 });
  await triage.getByRole("link").first().click();
  await expect(page.getByRole("treeitem").first()).toContainText("$", { timeout: 60_000 });
  await page.getByRole("treeitem").filter({ hasText: "gpt-5" }).nth(1).click();
  await page.getByRole("region", { name: "Step details" }).getByText("Response").waitFor();
  await capture("run");
} finally {
  await browser.close();
  await site.close();
}
