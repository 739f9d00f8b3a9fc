import { inFormWords } from "./field-problem";

/** A call that failed. Its message is the problem's `detail`, which is written for people. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly status: number,
    /** The whole problem document, for its other members. */
    readonly problem: unknown = null,
  ) {
    super(message);
  }
}

/** The reply if it is a success; anything else is thrown as an ApiError, which may quote from the `sent` values. */
export async function request(path: string, init?: RequestInit, sent?: unknown): Promise<Response> {
  const response = await fetch(path, init).catch((error: unknown) => {
    if (init?.signal?.aborted) throw error;
    throw new ApiError("The server cannot be reached. Check your connection and try again.", "unreachable", 0);
  });
  if (response.ok) return response;

  const problem = (await response.json().catch(() => null)) as { code?: string; detail?: string } | null;
  const detail = problem?.detail ?? `The server answered ${response.status}. Try again in a moment.`;
  throw new ApiError(inFormWords(detail, sent), problem?.code ?? "unknown", response.status, problem);
}

/** Calls the JSON API. A Blob is sent as it is. Not for run bodies, whose numbers need `parseJson`. */
export async function api<Reply = void>(
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE",
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Reply> {
  const content =
    body === undefined || body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const text = await (await request(path, { method, signal, ...content }, body)).text();
  return (text === "" ? undefined : JSON.parse(text)) as Reply;
}
