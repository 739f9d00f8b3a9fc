// Three requests to an S3-compatible bucket, at the address and with the keys that the settings give and no others.
import { setTimeout as sleep } from "node:timers/promises";
import { AwsV4Signer } from "aws4fetch";
import { codeOf, messageOf, Refusal } from "../errors/refusal";
import { sha256 } from "../evidence/hash";
import { log } from "../site/log";
import { settings } from "../site/settings";

type Bytes = Uint8Array<ArrayBuffer>;

// An object has at most 1 MiB.
const TIMEOUT_MS = 15_000;

// A sound bucket now and then fails, throttles or drops a connection, and expects the request again. All three
// requests are safe to repeat.
const RETRY_PAUSES_MS = [100, 400, 1500];

const OBJECT_MISSING = "object_missing";

export function isObjectMissing(error: unknown): boolean {
  return codeOf(error) === OBJECT_MISSING;
}

function missing(name: string): Refusal {
  log("warn", "The bucket lacks an object", { name });
  const message =
    "The bucket that RUNGLASS_S3_URL names lacks a run's object. Check that address. After a restore, put the bucket's copy back too.";
  return new Refusal(503, OBJECT_MISSING, message);
}

function unavailable(method: string, cause: string): Refusal {
  log("warn", "A request to the bucket failed", { method, cause });
  const message = `The bucket that RUNGLASS_S3_URL names did not take a ${method} (${cause}). Try again shortly.`;
  return new Refusal(503, "bucket_unavailable", message);
}

async function send(method: "GET" | "PUT" | "DELETE", name: string, body?: Bytes, retries = 0): Promise<Bytes> {
  const { bucket } = settings();
  if (bucket === null) {
    const message = "This site keeps large payloads in a bucket, but RUNGLASS_S3_URL is not set. Set it again.";
    throw new Refusal(503, "bucket_not_set", message);
  }
  const { url, headers } = await new AwsV4Signer({
    ...bucket,
    service: "s3",
    method,
    url: `${bucket.url}/${name}`,
    // The bucket refuses a body that does not have this hash.
    headers: { "X-Amz-Content-Sha256": sha256(body ?? "") },
  }).sign();

  const again = async (cause: string): Promise<Bytes> => {
    if (retries >= RETRY_PAUSES_MS.length) throw unavailable(method, cause);
    await sleep(RETRY_PAUSES_MS[retries]);
    return send(method, name, body, retries + 1);
  };

  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let response: Response;
  let bytes: Bytes;
  try {
    response = await fetch(url, { method, headers, body, signal, redirect: "manual", cache: "no-store" });
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    // After a whole timeout the client has waited long enough.
    if (signal.aborted) throw unavailable(method, cause);
    return again(cause);
  }
  if (response.ok) return bytes;
  const { status } = response;
  const code = /<Code>(\w+)<\/Code>/.exec(new TextDecoder().decode(bytes))?.[1];
  if (method === "DELETE" && code === "NoSuchKey") return bytes;
  if (method === "GET" && code === "NoSuchKey") throw missing(name);
  const cause = `${status} ${code ?? response.statusText}`;
  if (status >= 500 || status === 429 || status === 408 || code === "RequestTimeout") return again(cause);
  throw unavailable(method, cause);
}

/** A missing object is a refusal too, not damage: a wrong address must not mark runs as broken for good. */
export function getObject(name: string): Promise<Bytes> {
  return send("GET", name);
}

export async function putObject(name: string, bytes: Bytes): Promise<void> {
  await send("PUT", name, bytes);
}

export async function deleteObject(name: string): Promise<void> {
  await send("DELETE", name);
}
