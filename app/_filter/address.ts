import { useRouter } from "next/navigation";
import { useOptimistic, useTransition } from "react";
import { withQuery } from "@/app/_ui/paths";
import type { RunFilter } from "@/lib/reader/filter/query";
import type { SEVERAL_KEYS } from "@/lib/reader/filter/table";

type SeveralKey = (typeof SEVERAL_KEYS)[number];

/** A filter of runs as it stands in the address. */
export type FilterAddress = { [Key in keyof RunFilter]?: Key extends SeveralKey ? string | string[] : string };
export type ChangeFilter = (change: FilterAddress) => void;

/** The address as it is about to be, a way to change it, and whether the page still belongs to an earlier one. */
export function useFilterAddress<Address extends FilterAddress>(
  path: string,
  shown: Address,
): [Address, (change: Partial<Address> | FilterAddress) => void, boolean] {
  const router = useRouter();
  const [address, setAddress] = useOptimistic(shown);
  const [isLoading, load] = useTransition();
  function change(values: Partial<Address> | FilterAddress): void {
    const next = { ...address, cursor: undefined, ...values };
    // Each keystroke of a search is no place to go back to.
    const go = address.q !== undefined && values.q !== undefined ? router.replace : router.push;
    load(() => {
      setAddress(next);
      go(withQuery(path, next));
    });
  }
  return [address, change, isLoading];
}
