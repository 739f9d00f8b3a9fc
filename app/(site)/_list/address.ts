import { useRouter } from "next/navigation";
import { useOptimistic, useTransition } from "react";
import { withQuery } from "@/app/_ui/paths";
import type { RunQuery } from "@/lib/features/search/query";

/** The list's query as it stands in the address. */
export type ListAddress = Partial<Record<keyof RunQuery, string>>;
export type ChangeList = (change: ListAddress) => void;

/** The address as it is about to be, a way to change it, and whether the rows still belong to an earlier one. */
export function useListAddress(shown: ListAddress): [ListAddress, ChangeList, boolean] {
  const router = useRouter();
  const [address, setAddress] = useOptimistic(shown);
  const [isLoading, load] = useTransition();
  function change(values: ListAddress): void {
    const next = { ...address, cursor: undefined, ...values };
    // Each keystroke of a search is no place to go back to.
    const go = address.q !== undefined && values.q !== undefined ? router.replace : router.push;
    load(() => {
      setAddress(next);
      go(withQuery("/", next));
    });
  }
  return [address, change, isLoading];
}
