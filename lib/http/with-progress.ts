import type * as z from "zod";
import { Refusal } from "../errors/refusal";
import { Scan, type ScanShare } from "../reader/scan";
import { refusalOf, UNCOMPRESSED } from "./problem";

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
  if (!request.headers.get("accept")?.includes(NDJSON)) return read(quietScan(request));
  return new Promise((resolve, reject) => {
    let lines: ReadableStreamDefaultController<Uint8Array> | undefined;
    let isCancelled = false;
    const send = (line: object): void => lines?.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
    function finish(line: object): void {
      if (isCancelled) return;
      send(line);
      lines?.close();
    }
    function tell(progress: ScanShare): void {
      if (isCancelled) throw callerLeft();
      if (lines === undefined) {
        const body = new ReadableStream<Uint8Array>({
          start: (controller) => void (lines = controller),
          cancel: () => void (isCancelled = true),
        });
        resolve(
          new Response(body, { headers: { ...UNCOMPRESSED, "Content-Type": NDJSON, "X-Accel-Buffering": "no" } }),
        );
      }
      send({ progress });
    }
    read(new Scan(() => requireCaller(request), tell))
      .then((result) => (lines === undefined ? resolve(result) : finish({ result: response.parse(result) })))
      .catch((error: unknown) => {
        if (lines === undefined) return reject(error);
        const { status, code, message } = refusalOf(error);
        finish({ problem: { status, code, detail: message } });
      });
  });
}

/** For a caller who cannot be told the progress. It too stops when they leave. */
export function quietScan(request: Request): Scan {
  return new Scan(() => requireCaller(request));
}

function requireCaller({ signal }: Request): void {
  if (signal.aborted) throw callerLeft();
}

function callerLeft(): Refusal {
  return new Refusal(400, "cancelled", "The request was given up before its answer was ready.");
}
