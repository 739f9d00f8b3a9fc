import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { event, piece } from "./writer";

export function pageOf(id: string, query = "") {
  return `/p/default/runs/${id}${query}`;
}

export function stepRow(page: Page, name: string | RegExp) {
  return page.getByRole("treeitem").filter({ hasText: name });
}

export function feedMarker(page: Page) {
  return page.getByRole("status", { name: "Feed" });
}

/** Fills with whatever the page logs as an error or throws. */
export function consoleErrors(page: Page) {
  const errors: string[] = [];
  page.on(
    "console",
    (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
  );
  page.on("pageerror", (error) => errors.push(error.message));
  return errors;
}

/** No serious or critical finding, in either theme. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // By default axe would be compiled again for each look, finish in a page of its own, and describe all that passed.
    const axeSource = (await page.evaluate(() => "axe" in window)) ? ";" : undefined;
    const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"] });
    const { violations } = await axe.analyze();
    const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      grave.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${colorScheme} ${id}: ${html} ${failureSummary}`),
      ),
    ).toEqual([]);
  }
}

export function secondsIn(seconds: number) {
  return new Date(Date.UTC(2026, 10, 12, 10) + seconds * 1000).toISOString();
}

/** The end event of a step that lasted from one second of the run to another. */
export function step(
  type: string,
  id: string,
  parent: string | null,
  [from, to]: [number, number],
  data: object,
  payload?: unknown,
) {
  return event(
    type,
    { span_id: id, parent_span_id: parent, started_at: secondsIn(from), ...data },
    payload,
    secondsIn(to),
  );
}

/** An agent that looks up an order and answers. Every body holds `marker`. */
export function supportRun(marker = "") {
  const asked = [
    { role: "system", content: `Be brief. ${marker}` },
    { role: "user", content: `Where is my order? ${marker}` },
  ];
  const looking = { role: "assistant", content: `Let me look. ${marker}` };
  const answer = `It left **Zürich** today. ${marker}`;
  const model = { model: "gpt-4o-mini", runglass: { provider: "openai" } };
  return [
    event(
      "run_created",
      { agent: "support", runglass: { title: `Order question ${marker}` } },
      undefined,
      secondsIn(0),
    ),
    step(
      "model_called",
      "plan",
      "wrap",
      [0, 2],
      { ...model, input_tokens: 1000, output_tokens: 200 },
      { request: asked, response: looking.content },
    ),
    step("span_recorded", "wrap", "root", [0, 2], { runglass: { kind: "plumbing", name: "RunnableSequence" } }),
    step(
      "step_failed",
      "busy",
      "root",
      [2, 3],
      { tool: "ask_carrier", error: `Timeout: no reply ${marker}` },
      { args: { carrier: `post ${marker}` } },
    ),
    step(
      "tool_called",
      "find",
      "root",
      [3, 4],
      { tool: "find_order" },
      { args: { order: `A-17 ${marker}` }, result: { depot: `Genève ${marker}` } },
    ),
    event("step_started", { span_id: "reply", parent_span_id: "root", ...model }, undefined, secondsIn(60)),
    piece("reply", answer.slice(0, 5)),
    step(
      "model_called",
      "reply",
      "root",
      [60, 62],
      { ...model, input_tokens: 3000, output_tokens: 400 },
      { request: [...asked, looking], response: answer },
    ),
    step("span_recorded", "root", null, [0, 62], { runglass: { kind: "agent", name: "support" } }),
    event("run_completed", {}, undefined, secondsIn(62)),
  ];
}
