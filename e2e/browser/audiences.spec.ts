import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { expect, signIn, test } from "../support/browser";
import { chatTurn } from "../support/chat-run";
import { share } from "../support/links";
import { must } from "../support/office";
import { approve, ask, endIn } from "../support/requests";
import type { Site } from "../support/site";
import { placesOf } from "../support/stored-bytes";
import { standIn } from "../support/tracer";

const CALLER = { user: "caller@example.com", metadata: { customer: "north" } };

async function shop(site: Site, project: string, ...settings: string[]) {
  await site.addProject(project);
  if (settings.length > 0) await site.ok(["project", "set", project, ...settings]);
  return site.member("bodies", { project, admin: true });
}

test("support finds a caller, asks, reads and loses a run", async ({ page, browser, site }) => {
  const admin = await shop(site, "asked", "--open-label", "user=names");
  await (await site.writer("call", "asked")).append(...chatTurn("Where is it?", "In Zürich.", CALLER));
  await signIn(page, await site.member("names", { project: "asked" }), "/p/asked/users");
  await page.getByRole("link", { name: CALLER.user }).click();
  await page.getByRole("link", { name: "All their runs" }).click();
  await page.getByRole("link", { name: "support" }).click();
  // Open before the request is made, so that its list lacks it.
  const theirs = await browser.newPage();
  await signIn(theirs, admin, "/requests");
  await page.getByRole("button", { name: "Ask for more" }).press("Enter");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Ask for more" })).toBeFocused();
  await page.getByRole("button", { name: "Ask to see" }).click();
  await page.getByLabel("Reason").fill("Ticket 4411");
  await page.getByRole("button", { name: "Send request" }).click();
  await expect(page.getByRole("button", { name: "Waiting for approval" })).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.type("nA follow");

  await theirs.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await theirs.getByRole("button", { name: "Inbox, 1 unread" }).click();
  await theirs.getByRole("menuitem", { name: "asks to see a run" }).click();
  await theirs.getByRole("button", { name: "Approve" }).press("Enter");
  // Not on "End now", which a second Enter would press.
  await expect(theirs.getByRole("link", { name: "asked / call" })).toBeFocused();
  await expect(page.getByRole("region", { name: "Run summary" })).toContainText("In Zürich.");
  await theirs.close();

  // The page is drawn anew at each level, under whoever is typing.
  await page.keyboard.type("-up");
  await expect(page.getByLabel("Write a note")).toHaveValue("A follow-up");
  await page.keyboard.press("Control+Enter");
  await page.getByRole("button", { name: "Reply" }).press("Enter");
  await page.keyboard.type("Step");

  await endIn(site, (await admin.json("/api/requests")).requests[0].id, 1);
  await expect(page.getByRole("button", { name: "Ask to see" })).toBeVisible();
  await expect(page.locator("body")).not.toContainText("Zürich");
  await page.keyboard.type(" 2");
  await expect(page.getByRole("tab", { name: "Timeline" })).toHaveAttribute("aria-selected", "true");
  for (const key of ["Escape", "2"]) await page.keyboard.press(key);
  await expect(page.getByRole("tab", { name: "Transcript" })).toHaveAttribute("aria-selected", "true");
});

test("a thread's page rises with an approval for the whole thread, and falls again", async ({ page, site }) => {
  const admin = await shop(site, "threaded");
  const support = await site.member("names", { project: "threaded" });
  for (const [at, answer] of ["In Zürich.", "By noon."].entries())
    await (
      await site.writer(`turn-${at}`, "threaded")
    ).append(...chatTurn("Well?", answer, { thread_id: "t" }, at * 60));
  await signIn(page, support, `/p/threaded/threads/${(await support.run("turn-0", "threaded")).thread}`);
  const conversation = page.getByRole("region", { name: "Conversation" });
  await expect(conversation).toContainText("are hidden");

  const request = await approve(admin, await ask(support, "turn-0", { thread: true }, "threaded"));
  await expect(conversation).toContainText(/In Zürich.*By noon/);
  await endIn(site, request, 0);
  await expect(conversation).toContainText("are hidden");
  await expect(conversation).not.toContainText("Zürich");
});

test("before a label is opened, an admin sees its values and who gains them", async ({ page, site }) => {
  const project = "previewed";
  const admin = await shop(site, project);
  const [support, finance] = [await site.member("names", { project }), await site.member("usage", { project })];
  const metadata = { customer: "north", former_customer: "backstage" };
  await (await site.writer("call", project)).append(...chatTurn("Hi", "Hello", { ...CALLER, metadata }));
  await Promise.all([page.waitForRequest("**/inbox"), signIn(page, admin, `/p/${project}/privacy`)]);
  await page.getByRole("button", { name: "Open a label" }).click();
  const reveals = page.getByRole("region", { name: "What this reveals" });
  await expect(reveals.getByRole("listitem")).toHaveText([CALLER.user]);
  await expect(reveals).toContainText(`2 people will see it${support.email}, ${finance.email}`);

  const dialog = page.getByRole("dialog");
  await dialog.getByRole("combobox", { name: "Label" }).selectOption("metadata");
  await dialog.getByLabel("Key", { exact: true }).fill("customer");
  await dialog.getByLabel("From the level").selectOption("usage");
  await expect(reveals.getByRole("listitem")).toHaveText(["north"]);
  await expect(reveals).toContainText(`1 person will see it${finance.email}`);
  const opened = async () => (await finance.run("call", project)).open_metadata;
  expect(await opened()).toBeUndefined();
  await dialog.getByRole("button", { name: "Open it" }).click();
  await expect.poll(opened).toEqual({ customer: "north" });

  await must(
    admin.send("PATCH", `/api/admin/projects/${project}/audiences`, {
      open_labels: { user: "names", release: "names" },
    }),
  );
  await Promise.all([page.waitForRequest("**/inbox"), page.reload()]);
  const close = page.getByRole("button", { name: /^Close / });
  await close.nth(1).focus();
  // The focus goes to the next label, then to the one before, and then to the setting's own button.
  for (const left of [2, 1, 0]) {
    await page.keyboard.press("Enter");
    await expect(close).toHaveCount(left);
    if (left > 0) {
      // Beside its button, so that a second Enter closes nothing.
      await expect(page.locator(":focus").locator(close)).toHaveCount(1);
      await page.keyboard.press("Tab");
    }
    await expect(left > 0 ? close.last() : page.getByRole("button", { name: "Open a label" })).toBeFocused();
  }
});

test("a Privacy page that was left open undoes no change to a list, and names only those who can decide", async ({
  page,
  site,
}) => {
  const project = "stale";
  const admin = await shop(site, project);
  const member = (level: "names" | "bodies") => site.member(level, { project });
  const [removed, added, low] = [await member("bodies"), await member("bodies"), await member("names")];
  const set = (part: string, change: object) =>
    must(admin.send("PATCH", `/api/admin/projects/${project}/${part}`, change));
  const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
  await set("audiences", { approvers: [removed.email] });
  await Promise.all([page.waitForRequest("**/inbox"), signIn(page, admin, `/p/${project}/privacy`)]);

  await click("Change who approves requests");
  await set("audiences", { approvers: [low.email] });
  await page.getByLabel("Email addresses").fill("nobody");
  await click("Save");
  await expect(page.getByRole("dialog")).toContainText("“nobody” must be an email address");
  await page.getByLabel("Email addresses").fill(`${removed.email}\n${added.email}`);
  await click("Save");
  await expect(page.getByText(`An admin decides, or ${added.email} up to their own level.`)).toBeVisible();
  await expect(page.getByText(`${low.email} cannot decide`)).toBeVisible();

  await click("Change what is masked");
  await set("keeping", { masks: ["cards"], patterns: ["CUST-[0-9]+"] });
  await page.getByLabel("Phone numbers").check();
  await click("Save");
  await expect(page.getByText(/card numbers, phone numbers and matches of 1 pattern are/)).toBeVisible();

  // Someone else's save lands between the form's read and its write.
  for (const [part, list, title, label, mine, theirs] of [
    ["audiences", "embed_origins", "sites that may embed links", "Origins", "https://a.example", "https://b.example"],
    ["keeping", "patterns", "what is masked", "Your own patterns", "MINE", "THEIRS"],
  ]) {
    const path = `/api/admin/projects/${project}/${part}`;
    await page.route(`**${path}`, async (route) => {
      if (route.request().method() === "PATCH") await set(part, { [list]: [theirs] });
      await route.continue();
    });
    await click(`Change ${title}`);
    await page.getByLabel(label).fill(mine);
    await click("Save");
    await expect(page.getByRole("dialog")).toContainText("Someone else has just changed this list");
    await expect(page.getByLabel(label)).toHaveValue(mine);
    expect((await admin.json(path))[list]).toEqual([theirs]);
    await page.unrouteAll();
    await click("Save");
    await expect(page.getByRole("dialog")).toBeHidden();
    expect((await admin.json(path))[list]).toEqual([theirs, mine]);
  }
});

test("finance downloads last month by customer, in its own zone", async ({ browser, site }) => {
  await shop(site, "billed", "--open-label", "metadata.customer=usage");
  // The runs begin on 12 November at 10:00 UTC, and the last of them at 00:10 on 1 December in Kolkata.
  for (const [customer, at] of [
    ["north", 0],
    ["north", 60],
    ["=south", 120],
    ["north", 18 * 86_400 + 8 * 3600 + 2400],
  ] as const)
    await (await site.writer(undefined, "billed")).append(...chatTurn("Hi", "Hello", { metadata: { customer } }, at));
  const page = await browser.newPage({ timezoneId: "Asia/Kolkata" });
  await page.clock.setFixedTime("2026-12-05T10:00Z");
  await Promise.all([
    page.waitForRequest(/api\/overview/),
    signIn(page, await site.member("usage", { project: "billed" }), "/p/billed"),
  ]);
  await page.getByRole("button", { name: "Calendar" }).click();
  await page.getByRole("menuitemradio", { name: "Last month" }).click();
  await page.getByRole("tab", { name: "By metadata" }).click();
  await expect(page.getByRole("table", { name: "Runs by customer" }).locator("tbody tr")).toHaveText([
    /^north2/,
    /^=south1/,
  ]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download CSV" }).click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toMatch(/\nnorth,2,0,.*,2000,200,0\.00042,.*\n'=south,1,/s);
  await page.close();
});

test("a customer follows a live conversation inside a page of another origin, once that is allowed", async ({
  page,
  site,
}) => {
  const link = await share(await shop(site, "framed"), "chat", "bodies", { view: "conversation" }, "framed");
  const app = await standIn((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<iframe src="${link.link.url}?embed=1"></iframe>`),
  );
  await Promise.all([
    page.waitForEvent("console", (message) => message.text().includes("frame-ancestors")),
    page.goto(app.url),
  ]);

  await site.ok(["project", "set", "framed", "--embed-origin", app.url]);
  const heard: Promise<string>[] = [];
  page.on(
    "response",
    (response) => /\/s\/|\/api\//.test(response.url()) && heard.push(response.text().catch(() => "")),
  );
  await page.reload();
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("status")).toHaveText("The conversation has not begun yet.");
  const entries = chatTurn("Where is it?", "In Zürich.");
  const writer = await (await site.writer("chat", "framed")).append(...entries.slice(0, 4));
  await expect(frame.getByRole("status")).toHaveText("The assistant is working…");
  await writer.append(...entries.slice(4));
  await expect(frame.getByRole("listitem")).toHaveText(["User: Where is it?", "Assistant: In Zürich."]);
  expect((await Promise.all(heard)).join()).toMatch(/^(?!.*(backstage|gpt-4o|lookup)).*Zürich/s);
  app.close();
});

test("a reply that may be a draft reaches a customer only once the link's creator confirms it", async ({
  page,
  site,
}) => {
  const admin = await shop(site, "drafted");
  const [request] = String(gunzipSync(await readFile("fixtures/breakpoints/langsmith-python.jsonl.gz"))).split("\n");
  const headers = { "content-type": "application/json", "x-api-key": (await site.ingest("drafted")).token };
  const body = atob(JSON.parse(request).body_base64);
  await fetch(`${site.url}/langsmith/runs/batch`, { method: "POST", headers, body });
  const { runs } = await admin.json("/api/runs?project=drafted&thread=plain");
  const path = `/p/drafted/runs/${runs[0].id}`;
  await signIn(page, admin, path);

  for (const reply of ["This reply is not shown, since it may not be final.", "Draft"]) {
    await page.goto(site.url + path);
    await page.getByRole("button", { name: "Share", exact: true }).click();
    await page.getByRole("combobox", { name: "Show" }).selectOption("conversation");
    await page.getByLabel("It uses neither").setChecked(reply === "Draft");
    const lastTurn = page.getByRole("list", { name: "Messages" }).getByRole("listitem").last();
    await expect(lastTurn).toHaveText(`Assistant: ${reply}`);
    const [made] = await Promise.all([
      page.waitForResponse((response) => response.request().method() === "POST" && response.url().endsWith("/shares")),
      page.getByRole("button", { name: "Create link" }).click(),
    ]);
    await page.goto((await made.json()).url);
    await expect(lastTurn).toHaveText(`Assistant: ${reply}`);
  }
});

test("the Share dialog says when a link withholds a message, and the link has no word of it", async ({
  page,
  site,
}) => {
  const project = "withheld";
  const admin = await shop(site, project);
  const question = "Context: the gold tier’s rules\n\nQuestion: Where is it?";
  await (await site.writer("padded", project)).append(...chatTurn(question, "In Zürich."));
  await Promise.all([page.waitForRequest("**/inbox"), signIn(page, admin, `/p/${project}/runs/padded`)]);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("gold tier");

  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.getByRole("combobox", { name: "Show" }).selectOption("conversation");
  await expect(page.getByRole("region", { name: "Preview" }).getByRole("note")).toContainText(
    "Only you see this note. The link withholds 1 message that may hold a prompt or added context.",
  );
  const turns = page.getByRole("list", { name: "Messages" }).getByRole("listitem");
  const shown = [/^User: This message is not shown/, "Assistant: In Zürich."];
  await expect(turns).toHaveText(shown);
  await page.getByRole("button", { name: "Create link" }).click();
  await page.goto(await page.getByRole("textbox", { name: "Share link" }).inputValue());
  await expect(turns).toHaveText(shown);
  expect(await page.content()).not.toMatch(/gold tier|Only you see/);
});

test("an admin erases an end user, and the open run says so and keeps its figures", async ({ page, context, site }) => {
  const admin = await shop(site, "erased");
  await (
    await site.writer("theirs", "erased")
  ).append(...chatTurn("About quokkas", "Quokkas smile.", { user: "quokka@example.com" }));
  await signIn(page, admin, "/p/erased/runs/theirs");
  await expect(page.getByRole("region", { name: "Run summary" })).toContainText("Quokkas smile.");
  const visitor = await context.newPage();
  await visitor.goto((await share(admin, "theirs", "bodies", {}, "erased")).link.url);
  await expect(visitor.getByRole("region", { name: "Run summary" })).toContainText("Quokkas smile.");

  const privacy = await context.newPage();
  await Promise.all([privacy.waitForRequest("**/inbox"), privacy.goto(`${site.url}/p/erased/privacy`)]);
  await privacy.getByLabel("End user", { exact: true }).fill("quokka@example.com");
  await privacy.getByRole("button", { name: "Count", exact: true }).click();
  await privacy.getByRole("button", { name: "Erase bodies" }).click();
  await privacy.getByRole("button", { name: "Erase for good" }).click();
  await expect(privacy.getByText("Erased the bodies of 1 run")).toBeVisible();
  await privacy.getByRole("tab", { name: "Bodies" }).click();
  await expect(privacy.getByRole("tabpanel", { name: "Bodies" })).toContainText("Prompts and tool dataErased");

  for (const open of [page, visitor]) {
    await expect(open.getByText("Bodies erased")).toBeVisible();
    await expect(open.getByRole("list", { name: "About the run" })).toContainText("1,100 tokens");
    await expect(open.locator("body")).not.toContainText("uokka");
  }
  expect(await placesOf(site, "quokka")).toEqual([]);
});
