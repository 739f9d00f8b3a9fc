import { sqlstateOf } from "../../errors/database-fault";
import { codeOf, isRefusal, messageOf, Refusal } from "../../errors/refusal";

interface Failure {
  message: string;
  code?: string;
  /** PostgreSQL's, which decides whether the sender is told to try again. */
  originalCode?: string;
  stack?: string;
  refusal?: Pick<Refusal, "status" | "code" | "extra">;
  cause?: Failure;
}

export type ToWriter = { id: number; task: string; args: unknown[] } | "stop";

export type FromWriter = { id: number; result: unknown } | { id: number; failure: Failure } | { topics: string[] };

/** An error loses its class and its own fields on the way to another thread. */
export function portableError(error: unknown): Failure {
  if (isRefusal(error)) return { message: error.message, refusal: { ...error } };
  const { stack, cause } = error instanceof Error ? error : { stack: undefined, cause: undefined };
  return {
    message: messageOf(error),
    code: codeOf(error),
    originalCode: sqlstateOf(error),
    stack,
    cause: cause ? portableError(cause) : undefined,
  };
}

export function errorOf({ message, refusal, cause, originalCode, ...fields }: Failure): Error {
  if (refusal !== undefined) return new Refusal(refusal.status, refusal.code, message, refusal.extra);
  return Object.assign(
    new Error(message, { cause: cause && errorOf(cause) }),
    fields.code ? fields : { stack: fields.stack },
    originalCode && { originalCode },
  );
}
