import type { Locator } from "@playwright/test";
import { test as base, expect, signIn } from "../support/browser";
import {
  consoleErrors,
  expectAccessible,
  feedMarker,
  pageOf,
  secondsIn,
  step,
  stepRow,
  supportRun,
} from "../support/explorer";
import type { Member } from "../support/site";
import { event, piece } from "../support/writer";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** `open` records a run and opens its page at bodies. A test that uses it fails on any error in the console. */
const test = base.extend<{ open: (entries: object[], query?: string) => Promise<void> }, { engineer: Member }>({
  engineer: [async ({ site }, use) => use(await site.member("bodies")), { scope: "worker" }],
  open: async ({ page, site, engineer }, use) => {
    const errors = consoleErrors(page);
    await use(async (entries, query) => {
      const run = await site.writer();
      for (let from = 0; from < entries.length; from += 5000) await run.append(...entries.slice(from, from + 5000));
      await signIn(page, engineer, pageOf(run.id, query));
      await expect(feedMarker(page)).toHaveText("Ended");
    });
    expect(errors).toEqual([]);
  },
});

const around = (...steps: object[]) => [
  event("run_created", {}, undefined, secondsIn(0)),
  ...steps,
  event("run_completed", {}, undefined, secondsIn(9)),
];
const CALLS = [/support/, /gpt-4o-mini/, /ask_carrier/, /find_order/, /gpt-4o-mini/];

test("the timeline folds plumbing, totals each subtree, and is driven from the keyboard", async ({ page, open }) => {
  await open(supportRun());
  const rows = page.getByRole("treeitem");
  await expect(rows).toHaveText(CALLS);
  await expect(rows.first()).toContainText(/1m 2s.*4,600.*\$0\.0010/);
  await expect(page.getByRole("list", { name: "About the run" })).toContainText("$0.0010");
  await expectAccessible(page);

  const chosen = page.getByRole("treeitem", { selected: true });
  await page.keyboard.press("p");
  await expect(rows.nth(1)).toContainText("RunnableSequence");
  await page.keyboard.press("e");
  await expect(chosen).toContainText("ask_carrier");
  await page.getByRole("tree").press("ArrowDown");
  await expect(page).toHaveURL(/step=find&plumbing=1|plumbing=1&step=find/);

  await page.reload();
  await expect(chosen).toContainText("find_order");
  const toggleRoot = () => rows.first().locator("svg").first().click();
  await toggleRoot();
  await expect(rows).toHaveCount(1);
  await toggleRoot();
  await page.getByRole("tree").press("ArrowLeft");
  await page.getByRole("tree").press("ArrowLeft");
  await expect(rows).toHaveText([/support.*1 failed/]);

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("In the timeline: next failed step");
  await expectAccessible(page);
});

test("finding looks in bodies and ignores accents, and a filter keeps the ancestors", async ({ page, open }) => {
  await open(supportRun());
  await page.keyboard.press("/");
  await page.keyboard.type("GENEVE");
  await expect(page.getByRole("treeitem")).toHaveText([/support/, /find_order/]);
  await expect(page.getByText("1 match", { exact: true })).toBeVisible();

  await page.getByLabel("Show", { exact: true }).selectOption("Errors");
  await expect(page.getByRole("heading", { name: "No step matches" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("searchbox").clear();
  await expect(page.getByRole("treeitem")).toHaveText([/support/, /ask_carrier/]);
});

test("a failed run opens on the step where the failure began", async ({ page, open }) => {
  const error = "KeyError: 'depot'";
  await open([
    event("run_created", {}, undefined, secondsIn(0)),
    step("step_failed", "retried", "root", [0, 1], { model: "small-1", error: "Overloaded" }),
    step("model_called", "plan", "root", [1, 2], { model: "small-1" }),
    step(
      "step_failed",
      "cause",
      "root",
      [2, 3],
      { tool: "find_order", error },
      { args: {}, stack: 'File "orders.py", line 7' },
    ),
    step("span_recorded", "root", null, [0, 3], { status: "ERROR", error }),
    event("run_failed", { error }, undefined, secondsIn(3)),
  ]);
  await expect(page.getByRole("treeitem", { selected: true })).toContainText("find_order");
  await expect(page.getByRole("region", { name: "Step details" })).toContainText(/KeyError.*orders\.py/);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("region", { name: "Run summary" })).toContainText(error);
});

test("a step reads as a conversation, and its content is only ever text", async ({ page, site, context, open }) => {
  const elsewhere = `${site.url}/not-to-be-loaded.png`;
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const images = [`data:image/png;base64,${PIXEL}`, elsewhere].map((url) => ({
    type: "image_url",
    image_url: { url },
  }));
  const response = `It is **green**. <img src="${elsewhere}"> ![chart](${elsewhere}) [run](javascript:void(0))`;
  await open(
    around(
      step(
        "model_called",
        "see",
        null,
        [0, 1],
        { model: "small-1" },
        { request: [{ role: "user", content: images }], response },
      ),
      step(
        "span_recorded",
        "look",
        null,
        [1, 2],
        { runglass: { kind: "retriever", name: "search" } },
        { input: "refunds", output: [{ page_content: "Refunds take five days.", metadata: { source: "faq.md" } }] },
      ),
    ),
    "?step=see",
  );

  const details = page.getByRole("region", { name: "Step details" });
  await expect(details.locator("strong")).toHaveText("green");
  await expect(details.locator("img")).toHaveJSProperty("naturalWidth", 1);
  await expect(details).toContainText("<img src=");
  await expect(details.getByRole("link")).toHaveCount(0);
  expect(await page.content()).not.toContain(PIXEL);
  expect(requested).not.toContain(elsewhere);
  await expectAccessible(page);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await details.getByRole("button", { name: "Copy assistant" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(response);

  await stepRow(page, "search").click();
  await expect(details).toContainText(/Documents \(1\).*Refunds take five days/);
});

test("numbers keep their digits from the wire to the screen", async ({ page, site, engineer }) => {
  const run = await site.writer();
  const body = JSON.stringify({
    from: 0,
    entries: around(step("tool_called", "t", null, [0, 1], { tool: "sum" }, { args: "ARGS" })),
  });
  await run.post(body.replace('"ARGS"', '{"ratio":1.0,"nanos":1794497778962334221,"__proto__":"kept"}'));
  await signIn(page, engineer, pageOf(run.id, "?step=t"));
  for (const tab of ["Details", "JSON", "Raw event"]) {
    await page.getByRole("tab", { name: tab }).click();
    for (const text of [/ratio"?: 1\.0/, "1794497778962334221", /__proto__"?: "kept"/]) {
      await expect(page.getByRole("tabpanel", { name: tab })).toContainText(text);
    }
  }
  await expectAccessible(page);
});

test("the transcript says each thing once", async ({ page, open }) => {
  await open(supportRun(), "?view=transcript");
  const transcript = page.getByRole("region", { name: "Transcript" });
  await expect(transcript).toContainText(
    /Where is my order.*Be brief.*Let me look.*ask_carrier.*find_order.*It left Zürich/,
  );
  for (const words of ["Be brief", "Where is my order", "Let me look", "It left"])
    await expect(transcript.getByText(words)).toHaveCount(1);
  await transcript.getByRole("button", { name: /find_order/ }).click();
  await expect(transcript).toContainText("Genève");
  await expectAccessible(page);
});

test("a thread reads as one conversation", async ({ page, site, open }) => {
  const exchange = (second: number, history: object[], response: string) => [
    event("run_created", { runglass: { thread_id: "chat-7" } }, undefined, secondsIn(second)),
    step("model_called", "m", null, [second, second + 1], { model: "small-1" }, { request: history, response }),
    event("run_completed", {}, undefined, secondsIn(second + 1)),
  ];
  const first = [{ role: "user", content: "Is it in stock?" }];
  await (await site.writer()).append(...exchange(0, first, "Two are left."));
  await open(
    exchange(
      5,
      [...first, { role: "assistant", content: "Two are left." }, { role: "user", content: "Hold one." }],
      "Held.",
    ),
    "?view=transcript",
  );

  const transcript = page.getByRole("region", { name: "Transcript" });
  await transcript.getByLabel("Show the whole thread (2 runs)").check();
  await expect(transcript).toContainText(/Open this run.*Is it in stock.*Two are left.*This run.*Hold one.*Held/);
  await expect(transcript.getByText("Two are left.")).toHaveCount(1);
});

test("the summary of a long thread lists the runs nearest to this one", async ({ page, site, open }) => {
  const turn = (second: number) => [
    event("run_created", { runglass: { thread_id: "chat-8", title: `Turn ${second}` } }, undefined, secondsIn(second)),
    event("run_completed", {}, undefined, secondsIn(second)),
  ];
  for (let second = 1; second < 12; second++) await (await site.writer()).append(...turn(second));
  await open(turn(12));

  const summary = page.getByRole("region", { name: "Run summary" });
  await expect(summary).toContainText(/Turn 5.*Turn 12This run/);
  await expect(summary).not.toContainText("Turn 4");
  await summary.getByRole("link", { name: "All 12 runs" }).click();
  await expect(page).toHaveURL(/\/threads\//);
});

test("the player shows the tree, totals and text as they stood", async ({ page, open }) => {
  await open(supportRun(), "?t=2500");
  const about = page.getByRole("list", { name: "About the run" });
  await expect(page.getByRole("treeitem")).toHaveText(CALLS.slice(0, 3));
  await expect(stepRow(page, "ask_carrier").getByRole("img", { name: "Running" })).toBeVisible();
  await expect(about).toContainText("1,200 tokens");
  await expect(page.getByRole("region", { name: "Transcript" })).toContainText("Let me look");
  await expect(page.getByRole("main")).not.toContainText("Zürich");
  await expectAccessible(page);

  await page.keyboard.press(".");
  await expect(page).toHaveURL(/t=3000/);
  await expect(page.getByRole("treeitem")).toHaveText(CALLS.slice(0, 4));

  // The run waits for most of a minute, which is longer than the test does.
  await page.getByRole("button", { name: "Play" }).click();
  await expect(about).toContainText("4,600 tokens");
  await expect(page.getByRole("region", { name: "Run summary" })).toContainText("It left Zürich today.");

  await page.getByRole("slider", { name: "Moment" }).press("Home");
  await expect(page.getByRole("treeitem")).toHaveText(CALLS.slice(0, 2));
});

test("a sealed run's first rows come with its HTML, and wait for no script", async ({ page, browser, open }) => {
  await open(supportRun());
  const plain = await browser.newPage({ javaScriptEnabled: false, storageState: await page.context().storageState() });
  await plain.goto(page.url());
  await expect(plain.getByRole("treeitem")).toHaveText(CALLS);
  await plain.setViewportSize({ width: 375, height: 740 });
  expect((await plain.getByRole("tree").boundingBox())?.width).toBe(375);
  await plain.close();
});

test("a long run keeps few rows in the page, and its last step can be reached", async ({ page, open }) => {
  const steps = Array.from({ length: 10_000 }, (_, index) =>
    step("tool_called", `s${index}`, null, [index, index + 1], { tool: `tool_${index % 7}` }),
  );
  await open([event("run_created"), ...steps, event("run_completed")]);
  await expect(page.getByRole("treeitem").first()).toHaveAttribute("aria-setsize", "10000");
  await page.getByRole("tree").press("End");
  await expect(page.locator('[aria-posinset="10000"]')).toBeInViewport();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(100);
});

test("a 20 MB payload is shown a little at a time, in every tab", async ({ page, open }) => {
  const result = {
    log: "line of text\n".repeat(800_000),
    rows: Array.from({ length: 400_000 }, (_, id) => ({ id, ok: true })),
  };
  await open(around(step("tool_called", "big", null, [0, 1], { tool: "dump" }, { args: {}, result })), "?step=big");
  for (const tab of ["Details", "JSON", "Raw event"]) {
    await page.getByRole("tab", { name: tab }).click();
    const panel = page.getByRole("tabpanel", { name: tab });
    await expect(panel.getByRole("button", { name: /Show more/ }).first()).toBeVisible();
    expect((await panel.innerHTML()).length).toBeLessThan(100_000);
  }

  // The last "Show more" hands the focus to the text that it completed.
  await open(
    around(step("tool_called", "t", null, [0, 1], { tool: "dump" }, { result: `${"line\n".repeat(1000)}the end` })),
    "?step=t",
  );
  await page.getByRole("button", { name: /Show more/ }).press("Enter");
  await expect(page.locator(":focus > pre")).toContainText("the end");
});

test("on a phone nothing overflows, and a step opens over the tree", async ({ page, open }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await open(supportRun());
  const overflow = () =>
    page
      .getByRole("main")
      .evaluate((main) => Math.max(main.scrollWidth, document.documentElement.scrollWidth) - innerWidth);
  expect(await overflow()).toBe(0);
  await stepRow(page, "find_order").click();
  await expect(page.getByText("Genève")).toBeInViewport();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Back to the run" }).click();
  await page.getByRole("tab", { name: "Summary" }).click();
  await expect(page.getByText("It left Zürich today.")).toBeInViewport();
  expect(await overflow()).toBe(0);

  await page.setViewportSize({ width: 280, height: 740 });
  const badges = page.getByTitle("The evidence is sealed").locator("..");
  expect(await badges.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("a run that was cancelled is not said to have an error", async ({ page, open }) => {
  await open([event("run_created"), event("run_failed", { error: "CancelledError: The user stopped it." })]);
  await expect(page.getByRole("heading", { name: "Cancelled", exact: true })).toBeVisible();
  await expect(page.getByRole("heading", { name: "Error", exact: true })).toHaveCount(0);
});

test("on a phone a failed run says where the failure began, and leads there", async ({ page, open }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  const error = "KeyError: no such order";
  await open([
    event("run_created", {}, undefined, secondsIn(0)),
    step("step_failed", "cause", null, [0, 1], { tool: "find_order", error }, { args: { order: "A-17" } }),
    event("run_failed", { error }, undefined, secondsIn(1)),
  ]);
  const strip = page.getByRole("button", { name: /The failure began in find_order/ });
  await expect(strip).toContainText(error);
  await expectAccessible(page);
  await strip.click();
  await expect(page.getByRole("region", { name: "Step details" })).toContainText("A-17");
  await page.getByRole("button", { name: "Back to the run" }).click();
  await expect(page.getByRole("region", { name: "Step details" })).toHaveCount(0);
  await expect(stepRow(page, "find_order")).toBeVisible();
});

test("the details are resized by dragging and from the keyboard, within limits", async ({ page, open }) => {
  await open(supportRun());
  const handle = page.getByRole("separator", { name: "Resize the details" });
  const summaryBegins = async () => (await page.getByRole("region", { name: "Run summary" }).boundingBox())?.x;
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(500, 400, { steps: 4 });
  await page.mouse.up();
  await page.mouse.move(700, 400);
  await expect.poll(summaryBegins).toBeCloseTo(500, -1);

  await handle.press("Home");
  await handle.press("ArrowLeft");
  await expect(handle).toHaveAttribute("aria-valuenow", "25");
  await handle.press("ArrowRight");
  await expect(handle).toHaveAttribute("aria-valuenow", "30");
  await handle.dblclick();
  await expect(handle).toHaveAttribute("aria-valuenow", "60");
});

test("the player is as long as the header says, when a run ends well after its last step or has no timing", async ({
  page,
  open,
}) => {
  await open(around(step("tool_called", "t", null, [0, 1], { tool: "sum" })));
  await expect(page.getByRole("list", { name: "About the run" })).toContainText("9.00s");
  await expect(page.getByRole("group", { name: "Player" })).toContainText("9.00s / 9.00s");

  const moment = [event("run_created"), event("tool_called", { span_id: "t", tool: "sum" }), event("run_completed")];
  await open(
    moment.map((entry) => ({ ...entry, time: secondsIn(0) })),
    "?step=t",
  );
  await expect(page.getByRole("group", { name: "Player" })).toContainText("No timing");
  await expect(page.getByRole("region", { name: "Step details" })).toContainText("Recorded");
  await expect(page.getByRole("main")).not.toContainText("0ms");
});

test("scripts are sent as the build compressed them, and the font is fetched ahead, once", async ({ page, site }) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.goto(`${site.url}/sign-in`, { waitUntil: "networkidle" });
  expect(fetched.filter((url) => url.includes("inter-latin-wght"))).toHaveLength(1);
  const faces = await page.evaluate(() => [...document.fonts].filter(({ status }) => status === "loaded").length);
  expect(faces).toBeGreaterThan(0);

  const script = fetched.find((url) => url.endsWith(".js")) ?? "";
  const packed = await fetch(script, { headers: { "accept-encoding": "gzip" } });
  const plain = await fetch(script, { headers: { "accept-encoding": "identity" } });
  expect([packed, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", null]);
  // What is compressed on the way has no length.
  expect(packed.headers.has("content-length")).toBe(true);
  expect(await packed.text()).toBe(await plain.text());
});

test("the chosen theme outlasts a reload, and times are in the reader's zone", async ({ browser, site, engineer }) => {
  const page = await browser.newPage({ timezoneId: "Asia/Tokyo", colorScheme: "light" });
  const errors = consoleErrors(page);
  const { id } = await (await site.writer()).append(...supportRun());
  await signIn(page, engineer, pageOf(id));
  await page.getByRole("button", { name: "Account menu" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.reload();
  await expect(page.getByRole("main")).toHaveCSS("background-color", "rgb(19, 20, 23)");
  await expect(page.getByRole("list", { name: "About the run" })).toContainText("19:00 GMT+9");
  expect(errors).toEqual([]);
  await page.close();
});

test("a call shows what is new, and what the agent changed in the history since its call before", async ({
  page,
  open,
}) => {
  const [system, user, said] = ["system", "user", "assistant"].map((role) => (content) => ({ role, content }));
  const call = (id, at, request, response) =>
    event(
      "model_called",
      { span_id: id, model: "small-1", started_at: secondsIn(at) },
      { request, response },
      secondsIn(at + 1),
    );
  const second = [system("It is 9:00."), user("Book a table"), said("When?"), user("At eight")];
  await open(
    around(
      call("first", 0, second.slice(0, 2), "When?"),
      call("second", 2, second, "For how many?"),
      call("third", 4, [system("It is 9:01."), user("At eight"), said("For how many?"), user("Four")], "Booked."),
    ),
    "?step=third",
  );
  const details = page.getByRole("region", { name: "Step details" });
  await expect(details).toContainText(
    /Booked.*New since the reply before.*Four.*Changed since the call before.*It is 9:01.*left out 2 earlier messages/,
  );
  await expect(details).not.toContainText("At eight");
  await expectAccessible(page);

  await page.getByRole("treeitem").nth(1).click();
  await expect(details).toContainText(/For how many.*New since the reply before.*At eight/);
  await expect(details).not.toContainText("Changed since");
});

test("each paragraph and list of a reply runs in its own direction, and a cut error or title keeps its beginning", async ({
  page,
  open,
}) => {
  const reply = "שלום עולם\n\nIn English.\n\n- an item\n\n```\nrun();\n```\n\nההזמנה (A-17) נשלחה.";
  const call = step("model_called", "m", null, [0, 1], { model: "small" }, { request: "Hi", response: reply });
  const error = `Error: ${"ההזמנה לא נמצאה ".repeat(8)}`;
  const title = `Order: ${"ההזמנה לא נמצאה ".repeat(11).trim()}`;
  const created = event("run_created", { runglass: { title } }, undefined, secondsIn(0));
  const [, ...rest] = around(call, step("step_failed", "t", null, [1, 2], { tool: "pay", error }));
  await open([created, step("tool_called", "s", null, [2, 3], { tool: "חיפוש CRM" }), ...rest], "?step=m");
  const details = page.getByRole("region", { name: "Step details" });
  await expect(details.locator("pre code")).toBeVisible();
  const sideOf = (text: string) =>
    details.getByText(text, { exact: true }).evaluate((element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const [words, all] = [range, element.closest(".markdown")].map((each) => each.getBoundingClientRect());
      return words.left - all.left < all.right - words.right ? "left" : "right";
    });
  const texts = ["שלום עולם", "In English.", "an item", "run();", "ההזמנה (A-17) נשלחה."];
  expect(await Promise.all(texts.map(sideOf))).toEqual(["right", "left", "left", "left", "right"]);

  // How many elements lie over it, or -1 where it is cut off.
  const depthOfFirstHebrewLetter = (text: Locator) =>
    text.evaluate((element) => {
      const range = document.createRange();
      const at = element.textContent.indexOf("ה");
      range.setStart(element.childNodes[0], at);
      range.setEnd(element.childNodes[0], at + 1);
      const { x, y, width, height } = range.getBoundingClientRect();
      return document.elementsFromPoint(x + width / 2, y + height / 2).indexOf(element);
    });
  expect(await depthOfFirstHebrewLetter(stepRow(page, "pay").getByText("Error: "))).toBe(0);
  const leftOf = (name: string) =>
    stepRow(page, name)
      .getByText(name, { exact: true })
      .evaluate((element) => {
        const range = document.createRange();
        range.selectNodeContents(element);
        return range.getBoundingClientRect().left;
      });
  expect(await leftOf("חיפוש CRM")).toBeCloseTo(await leftOf("pay"), 0);
  await page.setViewportSize({ width: 900, height: 860 });
  expect(await depthOfFirstHebrewLetter(page.getByRole("main").getByText(title).first())).toBe(0);
  await page.getByRole("main").getByRole("link", { name: "Runs", exact: true }).click();
  const listed = page.getByRole("table", { name: "Runs" }).getByText(title);
  await listed.scrollIntoViewIfNeeded();
  // The row's link covers it.
  expect(await depthOfFirstHebrewLetter(listed)).toBe(1);
});

test("an image that a tool returned is shown", async ({ page, open }) => {
  const result = [{ type: "image", base64: PIXEL, mime_type: "image/png" }];
  await open(around(step("tool_called", "t", null, [0, 1], { tool: "screenshot" }, { args: {}, result })), "?step=t");
  await expect(page.getByRole("img", { name: "Image in the data" })).toHaveJSProperty("naturalWidth", 1);
});

test("a step that never ended has no duration, and is not shown as typing", async ({ page, open }) => {
  const begun = event("step_started", { span_id: "m", model: "small" }, undefined, secondsIn(1));
  const later = step("tool_called", "t", null, [2, 8], { tool: "lookup" });
  const hung = event("step_started", { span_id: "h", tool: "fetch" }, undefined, secondsIn(3));
  await open(around(begun, piece("m", "Half a sent"), hung, later), "?step=m");
  const details = page.getByRole("region", { name: "Step details" });
  await expect(details).toContainText(/No end recorded.*Half a sent/);
  await expect(details.locator(".typing")).toHaveCount(0);
  await expect(details.getByText("Time", { exact: true })).toHaveCount(0);
  await expect(stepRow(page, "small")).not.toContainText(/\ds/);
  await page.keyboard.press("3");
  await expect(page.getByText("1× · unfinished")).toBeVisible();
});
