import type { ReactElement } from "react";
import { Button } from "./button";
import { Notice } from "./notice";

export function LoadFailed({
  error,
  retry,
  className,
}: {
  error: string;
  retry: () => void;
  className?: string;
}): ReactElement {
  const action = (
    <Button size="sm" onClick={retry}>
      Try again
    </Button>
  );
  return (
    <Notice tone="bad" action={action} className={className}>
      {error}
    </Notice>
  );
}
