import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { captures } from "@/e2e/support/captures";
import { isRefusal } from "../errors/refusal";
import { canonicalJson } from "../json/canonical";
import { stringifyJson } from "../json/stringify";
import { factsOfUpload } from "./langsmith/facts";
import { readMultipart } from "./langsmith/multipart";
import { readBatch } from "./langsmith/upload";
import { jsonDecoder } from "./otlp/json";
import { factsOfLogs } from "./otlp/logs";
import { protobufDecoder } from "./otlp/protobuf";
import { factsOfSpans } from "./otlp/traces";
import { closingOf, openingOf, readFields } from "./proviras/session";
import { stepFactOf } from "./proviras/step";
import { eventOf } from "./step-event";

async function factsOf({ method, path, headers }, body) {
  const otlp = headers["content-type"].includes("json") ? jsonDecoder : protobufDecoder;
  if (path === "/v1/traces") return [...factsOfSpans(otlp.spans(body))];
  if (path === "/v1/logs") return [...factsOfLogs(otlp.logs(body))];
  if (path === "/runs/batch") return [...factsOfUpload(readBatch(body))];
  if (path === "/runs/multipart") return [...factsOfUpload(readMultipart(body, headers["content-type"]))];
  if (path.endsWith("/trace")) return [stepFactOf("session", readFields(body))];
  const sender = { name: "agent", platform: null, parentName: null };
  return [method === "PATCH" ? closingOf(readFields(body)) : openingOf(readFields(body), sender)];
}

function requestsOf(protocol) {
  return captures([protocol])
    .flatMap(({ requests }) => requests)
    .filter(({ body, headers, path }) => body && headers["content-encoding"] !== "zstd" && !path.endsWith("register"))
    .map((request) => ({
      ...request,
      body: request.headers["content-encoding"] ? gunzipSync(request.body) : request.body,
    }));
}

/** Whatever comes in, the outcome is storable events or a refusal that was made on purpose. */
async function outcomeOf(request, body) {
  const facts = await factsOf(request, body).catch((error) => (isRefusal(error) ? error : Promise.reject(error)));
  const refusals = isRefusal(facts) ? [facts] : facts.filter(({ phase }) => phase === "rejected");
  for (const { code, message } of refusals) {
    expect(code).toBe("malformed");
    expect(message).not.toContain("CANARY");
  }
  for (const fact of isRefusal(facts) ? [] : facts.filter((each) => "step" in each)) {
    const { data, payload = null } = eventOf(fact);
    expect(JSON.parse(canonicalJson(data)).span_id).toBe(fact.step.id);
    JSON.parse(stringifyJson(payload));
  }
  return refusals.length > 0 ? "refused" : "read";
}

function withBytesChanged(body, changes) {
  let bytes = Buffer.from(body);
  for (const [where, byte, cut] of changes) {
    const at = where % bytes.length;
    bytes = Buffer.concat([bytes.subarray(0, at), Buffer.of(byte), bytes.subarray(at + cut)]);
  }
  return bytes;
}

function withValuesChanged(body, changes) {
  const root = JSON.parse(body);
  const placesIn = (holder) =>
    Object.entries(holder).flatMap(([key, value]) => [
      [holder, key],
      ...(value && typeof value === "object" ? placesIn(value) : []),
    ]);
  const places = placesIn(root);
  for (const [where, value] of changes) {
    const [holder, key] = places[where % places.length];
    holder[key] = value;
  }
  return Buffer.from(JSON.stringify(root));
}

const place = fc.noBias(fc.nat());
const odd = fc.constantFrom(
  "",
  "__proto__",
  "constructor",
  "\ud800",
  "\0",
  "[",
  "{}",
  -1,
  1e300,
  2 ** 63,
  null,
  [[]],
  [null],
);
const DAMAGE = {
  bytes: [
    withBytesChanged,
    fc.array(fc.tuple(place, fc.nat(255), fc.constantFrom(1, 1, 1, 0, 9)), { minLength: 1, maxLength: 4 }),
  ],
  values: [
    withValuesChanged,
    fc.array(fc.tuple(place, fc.oneof(odd, fc.jsonValue({ maxDepth: 2 }))), { minLength: 1, maxLength: 12 }),
  ],
};

test.each(
  ["proviras", "otlp", "langsmith"].flatMap((protocol) => Object.keys(DAMAGE).map((damage) => [protocol, damage])),
)("%s requests with damaged %s are read or cleanly refused", async (protocol, damage) => {
  const [apply, changes] = DAMAGE[damage];
  const requests = requestsOf(protocol).filter(
    ({ headers }) => damage === "bytes" || headers["content-type"].includes("json"),
  );
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(place, changes, async (index, chosen) => {
      const request = requests[index % requests.length];
      seen.add(await outcomeOf(request, apply(request.body, chosen)));
    }),
    { seed: 5, numRuns: 400 },
  );
  expect(seen).toEqual(new Set(["read", "refused"]));
});
