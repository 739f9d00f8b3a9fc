import type { Level } from "@/lib/levels/level";
import { expect, signIn, test } from "../support/browser";
import { expectAccessible } from "../support/explorer";
import { tell } from "../support/finding";
import type { Site } from "../support/site";

/** Two runs that differ by 40 tokens, in a project of their own. */
async function twoRuns(site: Site, level: Level) {
  const project = `pair-${level}`;
  await site.addProject(project);
  await tell(site, "older", { tokens: 100 }, project);
  await tell(site, "newer", { at: 60, tokens: 140 }, project);
  const path = `/compare?left=${project}/older&right=${project}/newer`;
  return { member: await site.member(level, { project }), path };
}

test("at usage, a step says by how many tokens it differs", async ({ page, site }) => {
  const { member, path } = await twoRuns(site, "usage");
  await signIn(page, member, path);
  await expect(page.getByRole("option").last()).toContainText("+40 tokens");
  await expect(page.getByRole("row", { name: /From A to B/ })).toContainText(/\+40.*≈ same/);
  await expect(page.getByText("Inputs and outputs are hidden at the usage level")).toBeVisible();
  await expectAccessible(page);
});

test("at names, a comparison says that tokens and cost are hidden too", async ({ page, site }) => {
  const { member, path } = await twoRuns(site, "names");
  await signIn(page, member, path);
  await expect(page.getByRole("option").last()).toContainText("gpt-4o-mini");
  await expect(page.getByText("Inputs, outputs, tokens and cost are hidden at the names level")).toBeVisible();
  await expect(page.getByRole("listbox")).not.toContainText("tokens");
});
