import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LEVELS, type Level } from "@/lib/levels/level";
import { OpenStream, runPath, type Item } from "../support/client";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";
import { event, piece, type RunWriter } from "../support/writer";

let site: Site;
let engineer: Member;

beforeAll(async () => {
  site = await Site.start();
  engineer = await site.member("bodies");
});
afterAll(() => site.close());

const step = fc.record({
  answer: fc.string({ unit: fc.constantFrom("a", "é", "😀", "\n", "\0"), maxLength: 12 }),
  // In UTF-16 units, so some pieces end inside a surrogate pair.
  cuts: fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 6 }),
  ending: fc.constantFrom("answers", "answers", "fails", "answers something else"),
});

function entriesOfStep({ answer, cuts, ending }: { answer: string; cuts: number[]; ending: string }, span_id: string) {
  let at = 0;
  const pieces = cuts.map((length) => piece(span_id, answer.slice(at, (at += length))));
  const end =
    ending === "fails"
      ? event("step_failed", { span_id, error: "Timeout" }, { partial_response: answer })
      : event(
          "model_called",
          { span_id, input_tokens: 1 },
          { response: ending === "answers" ? answer : `other ${span_id}` },
        );
  return [event("step_started", { span_id }), ...pieces, end];
}

/** The steps' entries shuffled together, each step's in its own order. */
function interleave(steps: object[][], turns: number[]) {
  const entries: object[] = [];
  for (let turn = 0; steps.length > 0; turn++, steps = steps.filter((rest) => rest.length > 0)) {
    entries.push(steps[turns[turn % turns.length] % steps.length].shift() as object);
  }
  return [event("run_created"), ...entries, event("run_completed")];
}

async function send(
  writer: RunWriter,
  entries: object[],
  batches: { size: number; overlap: number; isRepeated: boolean }[],
) {
  for (let held = 1, turn = 0; held < entries.length; turn++) {
    const { size, overlap, isRepeated } = batches[turn % batches.length];
    const from = Math.max(0, held - overlap);
    const post = async () =>
      (await (await writer.post({ from, entries: entries.slice(from, held + size) })).json()).next;
    [held] = await Promise.all(isRepeated ? [post(), post()] : [post()]);
  }
}

async function watchWithBreaks(id: string, level: Level, stays: number[]) {
  const items: Item[] = [];
  for (let turn = 0; items.at(-1)?.type !== "done"; turn++) {
    const after = String(items.at(-1)?.n ?? 0);
    const feed = `${runPath(id)}/feed?level=${level}`;
    const stream = new OpenStream(
      await (turn % 2
        ? engineer.fetch(`${feed}&after=${after}`)
        : engineer.fetch(feed, { headers: { "last-event-id": after } })),
    );
    const wanted = stays[turn % stays.length];
    await until(() => stream.items.length >= wanted || stream.items.at(-1)?.type === "done", "more items");
    await stream.close();
    items.push(...stream.items.slice(0, wanted));
  }
  return items;
}

function textByStep(items: Item[]) {
  const texts: Record<string, string> = {};
  let lastStep = "";
  for (const item of items) {
    if (item.type === "event") lastStep = (item.data as { span_id: string }).span_id;
    const id = (item.span_id as string | undefined) ?? lastStep;
    if (item.type === "text") texts[id] = (item.replace ? "" : (texts[id] ?? "")) + item.text;
  }
  return texts;
}

const withoutText = (items: Item[]) => items.filter(({ type }) => type !== "text").map(({ n, ...item }) => item);

test("however a run is batched, repeated and resumed, a viewer gets exactly the unbroken feed", async () => {
  const story = fc.record({
    steps: fc.array(step, { minLength: 1, maxLength: 4 }),
    turns: fc.array(fc.nat(11), { minLength: 1 }),
    batches: fc.array(
      fc.record({ size: fc.integer({ min: 1, max: 7 }), overlap: fc.nat(3), isRepeated: fc.boolean() }),
      { minLength: 1 },
    ),
    stays: fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
  });
  const property = fc.asyncProperty(story, async ({ steps, turns, batches, stays }) => {
    const entries = interleave(
      steps.map((one, index) => entriesOfStep(one, `s${index}`)),
      turns,
    );
    const writer = await (await site.writer()).append(entries[0]);
    const [, ...watched] = await Promise.all([
      send(writer, entries, batches),
      ...LEVELS.map((level) => watchWithBreaks(writer.id, level, stays)),
    ]);

    for (const [index, level] of LEVELS.entries()) {
      const items = watched[index] as Item[];
      const replay = await engineer.items(`${runPath(writer.id)}/replay?level=${level}`);
      expect(items).toEqual(await engineer.items(`${runPath(writer.id)}/feed?level=${level}`));
      expect(items.map(({ n }) => n)).toEqual(items.map((_, at) => at + 1));
      if (level !== "bodies") expect(items).toEqual(replay);
      expect(withoutText(items)).toEqual(withoutText(replay));
      expect(withoutText(items)).toHaveLength(2 * steps.length + 3);
      expect(textByStep(items)).toEqual(textByStep(replay));
    }
  });
  await fc.assert(property, { seed: 20261112, numRuns: 25 });
});

test("a long run resumes at any item, across chunks and pages", async () => {
  const writer = await site.writer();
  const call = (index: number) => [
    piece(`s${index}`, "an"),
    event("model_called", { span_id: `s${index}` }, { response: `answer ${index}`, request: "x".repeat(900) }),
  ];
  await writer.append(...Array.from({ length: 700 }, (_, index) => call(index)).flat(), event("run_completed"));

  for (const path of ["feed?level=bodies", "replay?level=bodies", "replay?level=names"]) {
    const whole = await engineer.items(`${runPath(writer.id)}/${path}`);
    for (const after of [1, 180, 181, 555, 701, whole.length - 1]) {
      expect(await engineer.items(`${runPath(writer.id)}/${path}&after=${after}`)).toEqual(whole.slice(after));
    }
  }
});
