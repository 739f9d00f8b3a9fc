// next-auth keeps one logger for the whole process, so only the async context tells whose sign-in it reports on.
import { AsyncLocalStorage } from "node:async_hooks";

const current = new AsyncLocalStorage<{ code?: string }>();

/** Says why the single sign-on of the request in hand failed. */
export function refuseSignIn(code: string): void {
  const refusal = current.getStore();
  if (refusal !== undefined) refusal.code = code;
}

/** Sends a refused person back with the cause, and keeps the address that they were going to, which next-auth would drop. */
export async function withSignInRefusal(respond: () => Promise<Response>): Promise<Response> {
  const refusal: { code?: string } = {};
  const response = await current.run(refusal, respond);
  if (refusal.code !== undefined) response.headers.set("Location", `/api/auth/signin?error=${refusal.code}`);
  return response;
}
