import { ListChecks } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { beginReview, reviewPath } from "@/app/_ui/review-queue";
import { useAction } from "@/app/_ui/use-action";
import { useKeys } from "@/app/_ui/use-keys";
import type { ListAddress } from "./address";

export function ReviewButton({ address }: { address: ListAddress }): ReactElement {
  const router = useRouter();
  const review = useAction(async () => {
    const [first] = (await beginReview(address)).runs;
    if (first !== undefined) router.push(reviewPath(first));
  });
  useKeys({ r: () => void review.run() });
  return (
    <Button
      size="sm"
      icon={ListChecks}
      busy={review.busy}
      title={review.error ?? "Go through these runs one by one"}
      onClick={() => review.run()}
    >
      <span className="max-sm:sr-only">{review.error === null ? "Review" : "Try the review again"}</span>
    </Button>
  );
}
