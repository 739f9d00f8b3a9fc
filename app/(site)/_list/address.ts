import type { FilterAddress } from "@/app/_filter/address";

/** The list's query as it stands in the address. */
export type ListAddress = FilterAddress & Partial<Record<"starred" | "sort" | "order" | "limit" | "cursor", string>>;
export type ChangeList = (change: ListAddress) => void;

/** Holds the chosen columns, with dots between them. */
export const COLUMNS_COOKIE = "runglass-columns";
