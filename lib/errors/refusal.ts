const BRAND = Symbol.for("runglass.refusal");

/**
 * A request or command that Runglass turns down on purpose. Its message names the cause and the remedy, and is shown
 * as it is: as a problem document over HTTP, and without a stack trace in a terminal.
 */
export class Refusal extends Error {
  readonly [BRAND] = true;

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    /** More members for the problem document. */
    readonly extra: Readonly<Record<string, unknown>> = {},
  ) {
    super(message);
  }
}

/** Next gives pages and routes their own copy of each module, so `instanceof` would miss some. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && BRAND in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or driver error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function overloaded(): Refusal {
  return new Refusal(503, "overloaded", "The server has more requests than it can hold. Send this one again shortly.");
}

/** How long the sender of a request that got 503 should wait. */
export function retrySecondsOf({ extra }: Refusal): number {
  return typeof extra.retry_after === "number" ? extra.retry_after : 1;
}
