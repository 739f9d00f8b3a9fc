// Writes the made-up runs in samples/. No model or tool is called: every word and figure below is invented.
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Recorder } from "./recorder";

function refund(): Recorder {
  const run = new Recorder({
    startedAt: "2026-10-05T09:12:40Z",
    agent: "support-desk",
    model: "claude-sonnet-4-5",
    instructions: "You answer support tickets for a kitchenware shop. Check the order and the policy before you promise anything.",
    prompt: "The kettle in order 48213 arrived with a cracked lid. Can I get a new one before Friday?",
  });
  run.span("gather facts", () =>
    run.turn(1840, "I'll check the order and our policy on damage.", [
      {
        tool: "get_order",
        args: { order: 48213 },
        ms: 212,
        result: { item: "Gooseneck kettle, 0.9 l", sku: "KT-090", price: "64.00 EUR", delivered: "2026-10-03" },
      },
      {
        tool: "search_policies",
        args: { query: "damaged on arrival" },
        ms: 655,
        result: "Goods reported damaged within 14 days are replaced free. Items under 100 EUR need not be sent back.",
      },
    ]),
  );
  run.span("arrange replacement", () => {
    run.turn(1420, "The order qualifies. Next I need a warehouse that can deliver by Friday.", [
      { tool: "check_stock", args: { sku: "KT-090" }, ms: 340, result: [{ warehouse: "north", units: 17, days: 2 }] },
    ]);
    run.turn(1290, "The north warehouse can.", [
      {
        tool: "create_shipment",
        args: { order: 48213, sku: "KT-090", warehouse: "north" },
        ms: 880,
        result: { shipment: "S-77120", arrives: "2026-10-07" },
      },
    ]);
  });
  run.finish(
    2610,
    "I'm sorry about the lid. A new kettle leaves our warehouse today and should reach you on **Wednesday 7 October**.\n\n" +
      "- It costs you nothing.\n- You don't need to send the damaged one back.\n- The shipment number is `S-77120`.",
  );
  return run;
}

function latency(): Recorder {
  const run = new Recorder({
    startedAt: "2026-10-05T13:47:05Z",
    agent: "incident-triage",
    model: "gpt-5",
    instructions: "You help the on-call engineer. Find the cause from metrics, logs and deploys. Change nothing.",
    prompt: "Checkout has been slow since about 13:20. What changed?",
  });
  run.span("survey", () =>
    run.turn(2950, "I'll compare latency, deploys and logs around 13:20.", [
      {
        tool: "query_metrics",
        args: { metric: "checkout_p95_ms", from: "13:00" },
        ms: 1130,
        result: { "13:00": 210, "13:10": 205, "13:20": 1480, "13:30": 2240, "13:40": 2310 },
      },
      {
        tool: "list_deploys",
        args: { since: "12:00" },
        ms: 420,
        result: [
          { service: "search", version: "8.4.1", at: "12:15" },
          { service: "pricing", version: "3.12.0", at: "13:18" },
        ],
      },
      {
        tool: "search_logs",
        args: { query: "level:warn", from: "00:00" },
        ms: 5000,
        error: "TimeoutError: the search took more than 5 s; narrow its range",
      },
    ]),
  );
  run.span("test hypothesis", () => {
    run.turn(3380, "Pricing was deployed two minutes before the rise. I'll narrow the log search to it, and read the change.", [
      {
        tool: "search_logs",
        args: { query: "service:pricing level:warn", from: "13:18" },
        ms: 1710,
        result: [{ count: 9412, message: "waited more than 1 s for a database connection" }],
      },
      {
        tool: "read_diff",
        args: { service: "pricing", version: "3.12.0" },
        ms: 560,
        result: "-  rates = load_rates(cart.skus)\n+  rates = [load_rate(sku) for sku in cart.skus]",
      },
    ]);
    run.turn(2470, "That makes a query for each item. If so, queries per request rose at the same moment.", [
      {
        tool: "query_metrics",
        args: { metric: "pricing_queries_per_request", from: "13:00" },
        ms: 940,
        result: { "13:10": 1, "13:20": 14, "13:30": 14 },
      },
    ]);
  });
  run.finish(
    5240,
    "**Pricing 3.12.0, deployed at 13:18, is the likely cause.** It loads rates one item at a time, which exhausts its connection pool.\n\n" +
      "| | Before | After |\n|---|---|---|\n| Checkout p95 | 205 ms | 2,310 ms |\n| Queries per request | 1 | 14 |\n\n" +
      "Roll pricing back, then restore the batched `load_rates` call.",
    { "timeline.csv": "time,event\n13:18,pricing 3.12.0 deployed\n13:20,checkout p95 at 1480 ms\n13:40,checkout p95 at 2310 ms\n" },
  );
  return run;
}

function releaseNotes(): Recorder {
  const run = new Recorder({
    startedAt: "2026-10-06T08:03:18Z",
    agent: "release-writer",
    model: "gpt-5-mini",
    instructions: "Write release notes for customers. Leave out changes that they cannot see.",
    prompt: "Draft the notes for version 2.8 of the mobile app.",
  });
  run.turn(1120, "I'll read what was merged since 2.7.", [
    {
      tool: "list_changes",
      args: { from: "v2.7.0", to: "main" },
      ms: 730,
      result: ["Save baskets while offline", "Fix the scanner in low light", "Update the build image"],
    },
  ]);
  run.failWhileAnswering(
    8900,
    "## Version 2.8\n\n- **Shop offline.** Your basket is saved without a connection, and",
    "APIConnectionError: the connection closed before the answer was complete",
  );
  return run;
}

const root = fileURLToPath(new URL("../../samples", import.meta.url));
rmSync(root, { recursive: true, force: true });
for (const run of [refund(), latency(), releaseNotes()]) run.save(root);
