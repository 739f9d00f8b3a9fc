// The leak tests for pages that are already open: each gives up its words, by itself, when its viewer may no longer see them.
import { readdirSync } from "node:fs";
import path from "node:path";
import { expect, test, type Browser, type Page } from "@playwright/test";
import { SOURCES, TRAITS, type FileSource, type Source } from "@/lib/sources/source";
import { Recorder } from "@/scripts/samples/recorder";
import { capture, replay } from "../support/captures";
import { scratchDir } from "../support/command";
import { expectAccessible, pageOf, supportRun } from "../support/explorer";
import { share } from "../support/links";
import { must, Office, unique, type Session } from "../support/office";
import { Site } from "../support/site";
import { until } from "../support/wait";

const MARKER = "CANARY";
const COST = /\$0\.0*[1-9]/;

let site: Site;
let office: Office;
test.beforeAll(async () => {
  office = await Office.open((site = await Site.start({ RUNGLASS_SETTLE_SECONDS: "0.2" })));
});
test.afterAll(() => site.close());
test.afterEach(({ browser }) => Promise.all(browser.contexts().map((context) => context.close())));

async function imported() {
  const root = path.join(scratchDir(), "runs");
  const run = new Recorder({
    startedAt: "2026-10-05T09:12:40Z",
    agent: "support",
    model: "gpt-5",
    instructions: "Be brief.",
    // The run's id follows from it.
    prompt: unique(MARKER),
  });
  run.finish(10, MARKER);
  run.save(root);
  await site.ok(["import", root]);
  return readdirSync(root).join();
}

async function captured(name: string) {
  const sent = capture(name);
  await replay(site.url, (await site.ingest()).token ?? "", sent);
  const id = sent.expected.per_run[0]?.id ?? "";
  await until(async () => (await office.run(id)).evidence === "sealed", "the run to end");
  return id;
}

const ownRun = async () => (await office.record(supportRun(MARKER))).id;

const ENDED_RUNS: Record<Exclude<Source, FileSource>, () => Promise<string>> = {
  provrun: imported,
  runglass: ownRun,
  proviras: () => captured("proviras/js-2.1.6-agent"),
  otlp: () => captured("otlp/openinference-langgraph-gzip"),
  langsmith: () => captured("langsmith/js-multipart"),
};

const heading = (page: Page, name: string) => page.getByRole("heading", { name });
const remove = (id: string) =>
  must(office.send("POST", "/api/storage/delete", { by: "run", project: "default", value: id }));

/** Tabs of one browser, each showing `shown`. */
async function open(browser: Browser, person: Session | null, paths: string[], shown: string | RegExp = MARKER) {
  const context = await browser.newContext();
  await context.addCookies([...(person?.cookies ?? [])].map(([name, value]) => ({ name, value, url: site.url })));
  const pages: Page[] = [];
  for (const address of paths) {
    const page = await context.newPage();
    await page.goto(new URL(address, site.url).href);
    await expect(page.getByRole("main")).toContainText(shown);
    pages.push(page);
  }
  return pages as [Page, ...Page[]];
}

async function expectGivenUp(page: Page, words: string | RegExp) {
  await expect(page.getByRole("main")).toContainText(words);
  await expect(page.locator("body")).not.toContainText(MARKER);
}

for (const source of SOURCES.filter((source) => !TRAITS[source].isImported)) {
  test(`the open pages of an ended ${source} run follow a lower level, a revocation and a deletion`, async ({
    browser,
  }) => {
    const id = await ENDED_RUNS[source]();
    expect((await office.run(id)).source).toBe(source);
    const person = await office.person("bodies");
    const { link } = await share(person, id, "bodies");
    const [[member], [visitor]] = await Promise.all([
      open(browser, person, [pageOf(id)]),
      open(browser, null, [link.url]),
    ]);

    await office.grant({ user: person.email }, "names");
    for (const page of [member, visitor]) await expectGivenUp(page, "hidden at the names level");
    await office.grant({ user: person.email }, "bodies");
    for (const page of [member, visitor]) await expect(page.getByRole("main")).toContainText(MARKER);

    await must(person.send("DELETE", `/api/shares/${link.id}`));
    await expectGivenUp(visitor, "This link was revoked");
    await remove(id);
    await expectGivenUp(member, "This run has been deleted");
  });
}

test("compare, a run that does not verify, the list and the overview follow too, in more tabs than a browser has connections", async ({
  browser,
}) => {
  const [left, right, broken] = [await ownRun(), await imported(), await ownRun()];
  await site.sql(
    `UPDATE "Part" SET "evidence" = 'broken' WHERE "runKey" = (SELECT "key" FROM "Run" WHERE "id" = $1)`,
    broken,
  );
  await site.sql(`UPDATE "Run" SET "evidence" = 'broken' WHERE "id" = $1`, broken);
  const person = await office.person("bodies");
  const compare = `/compare?left=default/${left}&right=default/${right}`;
  const paths = [compare, pageOf(broken), "/", ...Array<string>(4).fill(pageOf(right))];
  const pages = await open(browser, person, paths);
  const [overview] = await open(browser, person, ["/p/default"], COST);
  await expect(heading(pages[1] as Page, "This run does not verify")).toBeVisible();

  await office.grant({ user: person.email }, "names");
  for (const page of [...pages, overview]) await expectGivenUp(page, /names/i);
  await expect(overview.getByRole("main")).not.toContainText(COST);

  await remove(left);
  await expect(heading(pages[0], "A run on this page has been deleted")).toBeVisible();
  await office.grant({ user: person.email }, null);
  await expect(heading(overview, "You no longer have access to this page")).toBeVisible();
  await office.grant({ user: person.email }, "usage");
  await expect(overview.getByRole("main")).toContainText(COST);
});

test("the overview stops counting a deleted run", async ({ browser }) => {
  const project = await office.add("project");
  const { id } = await office.record(supportRun(), project);
  const [overview] = await open(browser, office, [`/p/${project}`], COST);
  await must(office.send("POST", "/api/storage/delete", { by: "run", project, value: id }));
  await expect(overview.getByRole("main")).not.toContainText(COST);
});

test("someone who is disabled loses every page and is offered the sign-in, and a former admin loses the admin's", async ({
  browser,
}) => {
  const id = await imported();
  const [person, deputy] = [await office.person("bodies"), await office.person(null)];
  await office.admin("PATCH", `users/${deputy.email}`, { admin: true });
  const { link } = await share(office, id, "bodies", { signed_in_only: true });
  const [member, visitor] = await open(browser, person, [pageOf(id, "?level=bodies"), link.url]);
  const [people] = await open(browser, deputy, ["/admin/people"], person.email);

  await office.admin("PATCH", `users/${person.email}`, { disabled: true });
  await expectGivenUp(member, "You have been signed out");
  await expectGivenUp(visitor as Page, "Sign in to see this run");
  await expectAccessible(member);
  await member.getByRole("link", { name: "Sign in" }).click();
  await expect(member).toHaveURL((url) => url.searchParams.get("callbackUrl") === pageOf(id, "?level=bodies"));

  await office.admin("PATCH", `users/${deputy.email}`, { admin: false });
  await expect(heading(people, "You no longer have access to this page")).toBeVisible();
  await expect(people.locator("body")).not.toContainText(person.email);
});

test("going back does not bring back a page from before a change", async ({ browser }) => {
  const [id, person] = [await imported(), await office.person("bodies")];
  const [page] = await open(browser, person, [pageOf(id)]);
  await page.getByRole("banner").getByRole("link", { name: "Overview" }).click();
  await expect(page.getByRole("main")).toContainText(COST);
  await office.grant({ user: person.email }, "names");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Names");
  await page.goBack();
  await expectGivenUp(page, "hidden at the names level");
});

test("a page that could not be shown still follows its viewer's access", async ({ browser }) => {
  const [project, person] = [await office.add("project"), await office.person("bodies")];
  await office.admin("PATCH", `users/${person.email}`, { admin: true });
  const grant = (level: string) => office.admin("PUT", "grants", { project, user: person.email, level });
  await grant("usage");
  const { id } = await must(person.send("POST", "/api/views", { project, name: "Mine" }));
  const [page] = await open(browser, person, [`/p/${project}/alerts`], "No alerts yet");

  // It stands for any failure while the server renders the page again, such as a second change of access.
  await site.sql(`UPDATE "SavedView" SET "filter" = '{' WHERE "id" = $1`, id);
  await grant("bodies");
  await expect(heading(page, "This page could not be shown")).toBeVisible();
  await must(office.send("POST", "/api/storage/delete", { by: "project", project }));
  await expect(heading(page, "You no longer have access to this page")).toBeVisible();
});
