// A change replaces a list whole, so its sender can say what the list was when they read it.
import { Refusal } from "../errors/refusal";

export const EXPECTED_LISTS = "The lists as you read them, in any order. If one differs now, nothing changes: 409.";

type Lists<Name extends string> = Record<Name, readonly string[]>;

function haveSameItems(left: readonly string[], right: readonly string[]): boolean {
  return left.every((item) => right.includes(item)) && right.every((item) => left.includes(item));
}

/** Call it in the transaction that replaces the lists. */
export function requireUnchanged<Name extends string>(now: Lists<NoInfer<Name>>, expected: Partial<Lists<Name>>): void {
  const names = Object.keys(expected) as Name[];
  if (names.every((name) => haveSameItems(now[name], expected[name] ?? now[name]))) return;
  throw new Refusal(
    409,
    "list_changed",
    "Someone else has changed this list. Read it again, and send your change anew.",
  );
}
