import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const ROOT = path.join(process.cwd(), "fixtures/clients");

export type Protocol = "proviras" | "otlp" | "langsmith";

export interface CapturedRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  /** As sent, so perhaps compressed. */
  body: Buffer | undefined;
  response: { status: number; body?: { agentId?: string; traceId?: string } };
}

export interface ExpectedRun {
  id: string;
  status: "success" | "error" | "unfinished";
  steps: number;
  models: string[];
  tool_names: string[];
  input_tokens: number | null;
  output_tokens: number | null;
  cache_read_tokens: number | null;
  final_answer: string | null;
  error_contains?: string;
  task?: string;
}

/** What a real client sent while it ran against a scripted model, and what that should come to. */
export interface Capture {
  name: string;
  protocol: Protocol;
  requests: CapturedRequest[];
  expected: { runs: number; canaries: string[]; per_run: ExpectedRun[] };
}

function requestOf(line: string): CapturedRequest {
  const { body, body_base64, ...request } = JSON.parse(line);
  const bytes = body_base64 ? Buffer.from(body_base64, "base64") : body && Buffer.from(JSON.stringify(body));
  return { ...request, body: bytes };
}

export function capture(name: string): Capture {
  const read = (file: string) => readFileSync(path.join(ROOT, name, file), "utf8");
  return {
    name,
    protocol: name.split("/")[0] as Protocol,
    requests: read("requests.jsonl").trim().split("\n").map(requestOf),
    expected: JSON.parse(read("expected.json")),
  };
}

export function captures(protocols: Protocol[] = ["proviras", "otlp", "langsmith"]): Capture[] {
  return protocols.flatMap((protocol) =>
    readdirSync(path.join(ROOT, protocol)).map((name) => capture(`${protocol}/${name}`)),
  );
}

/** Sends one request as its client would have to this server. `ids` maps the recorded ids to those given since. */
export function send(
  url: string,
  key: string,
  protocol: Protocol,
  request: CapturedRequest,
  ids = new Map<string, string>(),
) {
  const swaps: [string, string][] = [...ids, ["user-example-1", key], ["example-ingest-key", key]];
  const swapped = (text: string) => swaps.reduce((result, [from, to]) => result.replaceAll(from, to), text);
  const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, swapped(value)]));
  if (protocol === "otlp") headers.authorization = `Bearer ${key}`;
  const body = protocol === "proviras" && request.body ? swapped(request.body.toString()) : request.body;
  const prefix = protocol === "langsmith" ? "/langsmith" : "";
  return fetch(url + prefix + request.path, { method: request.method, headers, body: body as BodyInit | undefined });
}

/** Sends requests in turn, and gives the status of each reply. */
export async function replay(url: string, key: string, { protocol, requests }: Pick<Capture, "protocol" | "requests">) {
  const ids = new Map<string, string>();
  const statuses: number[] = [];
  for (const request of requests) {
    const response = await send(url, key, protocol, request, ids);
    const text = await response.text();
    statuses.push(response.status);
    for (const field of protocol === "proviras" ? (["agentId", "traceId"] as const) : []) {
      const recorded = request.response.body?.[field];
      if (recorded && response.ok) ids.set(recorded, JSON.parse(text)[field]);
    }
  }
  return statuses;
}
