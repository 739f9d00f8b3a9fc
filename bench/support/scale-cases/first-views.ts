// The pages as a person meets them: from following a link until the figures are drawn.
import { chromium } from "@playwright/test";
import { LAUNCH_OPTIONS } from "../../../e2e/support/chromium";
import type { Session } from "../../../e2e/support/office";
import { using } from "../explorer";
import { openOnce } from "../first-row";
import { medians } from "../measure";
import { atMost, type Row } from "../row";
import { WEEK } from "./case";
import { PROJECT } from "./project";

const ROUNDS = 3;
const TABLE_ROWS = "//table//tbody/tr[.//a]";

const VIEWS = [
  ["the overview of all", `/overview?${WEEK.query}`, TABLE_ROWS],
  ["the agent's graph", `/overview?tab=graph&${WEEK.query}`, '//*[@role="group"][@aria-label="Graph"]//button'],
  ["problems", `/p/${PROJECT}/problems?${WEEK.query}`, TABLE_ROWS],
  ["threads", `/p/${PROJECT}/threads`, TABLE_ROWS],
  ["end users", `/p/${PROJECT}/users`, TABLE_ROWS],
] as const;

/** `viewers` are of the small site and the large one. */
export function timeFirstViews(viewers: readonly Session[], where: string): Promise<Row[]> {
  return using(chromium.launch(LAUNCH_OPTIONS), async (browser) => {
    const rows: Row[] = [];
    for (const [name, path, shown] of VIEWS) {
      const timers = viewers.map(({ url, cookies }) => () => {
        const extraHTTPHeaders = { cookie: Array.from(cookies, (pair) => pair.join("=")).join("; ") };
        return openOnce(browser, url + path, shown, { extraHTTPHeaders, timezoneId: "Asia/Kolkata" });
      });
      const [other, ours = NaN] = await medians(ROUNDS, ...timers);
      rows.push(
        atMost(3, { work: `First view of ${name}, ${where}`, unit: "ms", ours, other: ["10,000 runs", other] }),
      );
    }
    return rows;
  });
}
