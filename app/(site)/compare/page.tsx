import { GitCompareArrows } from "lucide-react";
import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { validate } from "@/lib/errors/validate";
import { givenValues, orRefusal, pageViewer, type SearchParams } from "@/lib/http/page";
import { compareQuery, compareRuns } from "@/lib/features/compare/compare";
import { CompareView } from "./compare-view";

export const metadata: Metadata = { title: "Compare" };

export default async function ComparePage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactElement> {
  const given = await searchParams;
  const viewer = await pageViewer("/compare", given);
  const address = givenValues(given, Object.keys(compareQuery.shape));
  const comparison = await orRefusal(async () => compareRuns(viewer, validate(compareQuery, address, "the address")));
  if (typeof comparison !== "string") return <CompareView key={JSON.stringify(address)} comparison={comparison} />;

  const hasBoth = address.left !== undefined && address.right !== undefined;
  return (
    <EmptyState
      icon={GitCompareArrows}
      title={hasBoth ? "These runs cannot be compared" : "Choose two runs"}
      heading="h1"
      actions={<ButtonLink href="/">Go to the runs</ButtonLink>}
    >
      {hasBoth ? comparison : "Tick two runs in the list, and then choose Compare."}
    </EmptyState>
  );
}
