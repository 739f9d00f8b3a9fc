import { ArrowDown } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "@/app/_ui/button";

export function FollowButton({ onClick }: { onClick: () => void }): ReactElement {
  return (
    <Button
      size="sm"
      icon={ArrowDown}
      onClick={onClick}
      className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! shadow-float!"
    >
      Follow
    </Button>
  );
}
