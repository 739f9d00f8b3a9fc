import { existsSync, readdirSync, rmSync } from "node:fs";
import { Runglass } from "@/sdk/src";
import { expect, signIn, test } from "../support/browser";
import { scratchDir } from "../support/command";
import { expectAccessible, feedMarker, pageOf, stepRow } from "../support/explorer";
import { startScriptedModel } from "../support/scripted-model";
import { forecaster, QUESTION, startNode } from "../support/tracer";
import { until } from "../support/wait";
import { smallRun } from "../support/writer";

test("a trace's link waits for its run, and then shows text before the model call has ended", async ({
  page,
  site,
}) => {
  let finish = () => {};
  const seen = new Promise<void>((resolve) => (finish = resolve));
  const model = await startScriptedModel(() => ({
    text: "Light rain at first, clearing later.",
    beforePiece: async (index) => index === 4 && seen,
  }));
  const trace = new Runglass({ url: site.url, key: (await site.ingest()).token }).trace("Forecast", { stream: true });
  await signIn(page, await site.member("bodies"), new URL(trace.url).pathname);
  await expect(page.getByRole("heading", { name: "Waiting for this run" })).toBeVisible();
  await expectAccessible(page);

  const answered = forecaster(model.url)
    .compile()
    .invoke(QUESTION, { callbacks: [trace] });
  await expect(page).toHaveURL(site.url + pageOf(trace.runId));
  await expect(stepRow(page, "gpt-4o-mini")).toContainText("Light rain at first,");
  await expect(page.getByRole("main")).not.toContainText("clearing");

  finish();
  await answered;
  await expect(feedMarker(page)).toHaveText("Ended");
  await expect(page.getByRole("region", { name: "Run summary" })).toContainText("clearing later.");
  await model.stop();
});

test("a run's short link says nothing of a project where the viewer has no level", async ({ page, site }) => {
  await site.addProject("hidden-lab");
  const { id } = await (await site.writer(undefined, "hidden-lab")).append(...smallRun());
  const member = await site.member("names");
  await signIn(page, member, `/r/${id}`);
  await expect(page.getByRole("heading", { name: "Waiting for this run" })).toBeVisible();
  expect(await page.content()).not.toContain("hidden-lab");

  await (await site.writer(id)).append(...smallRun());
  await expect(page).toHaveURL(site.url + pageOf(id));
  await site.ok(["grant", member.email, "hidden-lab", "names"]);
  await page.goto(`${site.url}/r/${id}`);
  await expect(page.getByRole("main").getByRole("link")).toHaveText(["default", "hidden-lab"]);
});

test("the demo's link signs in once, onto a run that types itself out, and its data goes with it", async ({ page }) => {
  const temporary = scratchDir();
  const realData = `${temporary}/real`;
  const demo = startNode(["--import", "tsx", "scripts/demo.ts"], {
    TMPDIR: temporary,
    RUNGLASS_DATA: realData,
    PORT: "43117",
  });
  const demoFolders = () => readdirSync(temporary).filter((name) => name.startsWith("runglass-demo-"));
  try {
    const link = await until(() => /http:\S+/.exec(demo.stdout)?.[0], "the demo's link");
    expect(demo.stderr).not.toContain("http:");
    await page.goto(link);
    await expect(stepRow(page, "scripted-model")).toHaveCount(2);
    await expect(page.getByRole("region", { name: "Run summary" })).toContainText("an exchange is free");
    await page.getByRole("button", { name: "Level Bodies" }).click();
    await page.getByRole("menuitemradio", { name: /^Names/ }).click();
    await expect(page.getByRole("main")).not.toContainText("exchange");
    await expect(stepRow(page, "find_order")).toBeVisible();

    expect((await fetch(link, { redirect: "manual" })).headers.getSetCookie()).toEqual([]);
    expect([demoFolders().length, existsSync(realData)]).toEqual([1, false]);
  } finally {
    demo.child.kill("SIGINT");
    await demo.exited;
  }
  expect(demoFolders()).toEqual([]);
  rmSync(temporary, { recursive: true });
});
