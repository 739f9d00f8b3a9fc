// A made-up week of a support agent, so that problems, threads and the overview have something to show.
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { entriesOf, type Fault, type Turn } from "./turn";

const THREADS = 110;
const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];
const CUSTOMERS = ["north", "east", "south", "west"];

const TALK = [
  ["Where is order #?", "Order # shipped yesterday, and should reach you within two days."],
  [
    "Can I change the address on order #?",
    "Order # has left the warehouse, so I have asked the carrier to redirect it.",
  ],
  ["Please refund order #", "I have refunded order #. The money takes up to five days to arrive."],
  [
    "Order # arrived damaged. What now?",
    "I am sorry. A replacement for order # ships today, and you need not return it.",
  ],
] as const;

const FLAWS: Fault[] = ["retried", "retried", "cut short", "no documents", "loop", "blank"];

function faultOf(chance: number, isRefund: boolean, isNewRelease: boolean): Fault | undefined {
  if (isRefund && isNewRelease && chance < 0.4) return "bad refund";
  if (chance < 0.06) return chance < 0.04 ? "timeout" : "rate limit";
  return FLAWS[Math.floor((1 - chance) / 0.02)];
}

export async function sendWeek(url: string, key: string): Promise<void> {
  const generator = xoroshiro128plus(7);
  const random = (): number => uniformFloat64(generator);
  const pick = (count: number): number => Math.floor(random() * count);
  async function post(path: string, body: object): Promise<void> {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/ingest/runs/${path}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    const reply = await response.text();
    if (!response.ok) throw new Error(`The demo's site refused a made-up run: ${reply}`);
  }

  for (let thread = 1; thread <= THREADS; thread++) {
    const ago = (1 - thread / THREADS) * 6 * DAY_MS + 30 * MINUTE_MS;
    const [user, order, isNewRelease] = [1 + pick(24), 1000 + pick(9000), ago < 2.5 * DAY_MS];
    const about = {
      thread_id: `chat-${thread}`,
      user: `user-${user}@example.com`,
      release: isNewRelease ? "1.5.0" : "1.4.2",
      environment: "production",
      tags: ["made-up"],
      metadata: { customer: CUSTOMERS[user % CUSTOMERS.length] },
    };
    for (let number = 1, turns = 1 + pick(3); number <= turns; number++) {
      const [question = "", answer = ""] = (TALK[pick(TALK.length)] ?? []).map((words) =>
        words.replace("#", String(order)),
      );
      const isRefund = question.includes("refund");
      const fault = faultOf(random(), isRefund, isNewRelease);
      const model = isRefund ? "gpt-4o" : "gpt-4o-mini";
      const turn: Turn = {
        at: Date.now() - ago + number * 2 * MINUTE_MS,
        question,
        answer,
        order,
        isRefund,
        model,
        fault,
        about,
        scale: 0.5 + random(),
      };
      const id = `made-up-${thread}-${number}`;
      await post(id, { from: 0, entries: entriesOf(turn) });
      if (random() < 0.5)
        await post(`${id}/scores`, { name: "helpful", value: random() < (fault === undefined ? 0.92 : 0.2) });
    }
  }
}
