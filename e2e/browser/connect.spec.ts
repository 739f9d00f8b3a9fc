import AxeBuilder from "@axe-core/playwright";
import { expect, signIn, test } from "../support/browser";
import { capture, replay } from "../support/captures";
import { Client } from "../support/client";
import { chat, exportSpans, newTraceId, span } from "../support/spans";

const CONNECT = "/p/default/connect";

test("an admin copies a key, sees a refusal and the first run arrive, and renames the agent", async ({
  page,
  freshSite: site,
}) => {
  await signIn(page, await site.member("bodies", { admin: true }), CONNECT);
  await expect(page.getByText("Waiting for the first run")).toBeVisible();
  await page.getByRole("radio", { name: /Proviras SDK/ }).check();
  await page.getByRole("button", { name: "Create a key" }).click();
  const snippet = page.getByText(/^ProvirasSdk\.BASE_URL = .*rgi_/);
  const [, base, key] = /"(.*\/k\/(\w+))\/api"/.exec(await snippet.innerText());

  await new Client(site.url, key).send("POST", "/v1/traces", "{");
  await expect(page.getByRole("table", { name: "Refused requests" })).toContainText("not valid JSON");
  await replay(base, key, capture("proviras/py-2.1.1-truncated"));

  await page.getByRole("button", { name: "Rename" }).click();
  await page.getByLabel("Name", { exact: true }).fill("order-desk");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("table", { name: "Proviras agents" })).toContainText("order-desk");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.getByRole("link", { name: /Answer the order question/ }).click();
  await page.getByRole("treeitem", { name: /gpt-4o-mini/ }).click();
  const details = page.getByRole("region", { name: "Step details" });
  await expect(details).toContainText("The client cut");
  await expect(details).toContainText("Where is my order A-1042?");
});

test("a member gets the snippet without a key, and an outsider no page", async ({ page, site }) => {
  await signIn(page, await site.member("names"), `${CONNECT}?stack=ai-sdk`);
  await expect(page.getByText("Bearer%20YOUR_INGEST_KEY")).toBeVisible();
  await expect(page.getByRole("button", { name: "Create a key" })).toHaveCount(0);

  await site.addProject("not-theirs");
  for (const path of ["/p/not-theirs/connect", "/admin/prices"])
    expect((await page.goto(site.url + path)).status()).toBe(404);
});

test("an admin prices a model that a run used", async ({ page, site }) => {
  const id = newTraceId();
  await exportSpans(await site.ingest(), span(id, 1, { attributes: chat("house-7b", 1_000_000, 1_000_000) }));
  const admin = await site.member("usage", { admin: true });
  await signIn(page, admin, "/admin/prices");

  await page.getByRole("button", { name: "house-7b", exact: true }).click();
  await page.getByLabel("Input").fill("0.25");
  await page.getByLabel("Output").fill("1");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: /house-7b/ })).toContainText("$0.25");
  expect((await admin.run(id)).cost_usd).toBe(1.25);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.getByRole("button", { name: "Remove house-7b" }).click();
  await expect(page.getByText("No prices of your own")).toBeVisible();
});
