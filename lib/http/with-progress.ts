import type * as z from "zod";
import { Refusal } from "../errors/refusal";
import { Scan } from "../reader/scan";
import { NO_STORE, refusalOf } from "./problem";

const NDJSON = "application/x-ndjson";

/**
 * For a route whose read may scan. A caller that accepts NDJSON gets a long scan as lines of `{progress}`, and then
 * `{result}` or `{problem}`. Anything else is answered as usual. A scan stops when its caller leaves.
 */
export function withProgress<Result>(
  request: Request,
  response: z.ZodType,
  read: (scan: Scan) => Promise<Result>,
): Promise<Result | Response> {
  const wantsLines = request.headers.get("accept")?.includes(NDJSON) === true;
  return new Promise((resolve, reject) => {
    let lines: ReadableStreamDefaultController<Uint8Array> | undefined;
    let isCancelled = false;
    const send = (line: object): void => lines?.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
    function finish(line: object): void {
      if (isCancelled) return;
      send(line);
      lines?.close();
    }
    const scan = new Scan((progress) => {
      if (isCancelled || request.signal.aborted) throw callerLeft();
      if (!wantsLines) return;
      if (lines === undefined) {
        const body = new ReadableStream<Uint8Array>({
          start: (controller) => void (lines = controller),
          cancel: () => void (isCancelled = true),
        });
        const headers = { "Content-Type": NDJSON, "X-Accel-Buffering": "no" };
        resolve(
          new Response(body, {
            headers: { ...headers, "Cache-Control": `${NO_STORE["Cache-Control"]}, no-transform` },
          }),
        );
      }
      send({ progress });
    });
    read(scan)
      .then((result) => (lines === undefined ? resolve(result) : finish({ result: response.parse(result) })))
      .catch((error: unknown) => {
        if (lines === undefined) return reject(error);
        const { status, code, message } = refusalOf(error);
        finish({ problem: { status, code, detail: message } });
      });
  });
}

/** For a download, which has no way to tell its progress. It too stops when its caller leaves. */
export function quietScan(request: Request): Scan {
  return new Scan(undefined, () => {
    if (request.signal.aborted) throw callerLeft();
  });
}

function callerLeft(): Refusal {
  return new Refusal(400, "cancelled", "The request was given up before its answer was ready.");
}
