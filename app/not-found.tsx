import { SearchX } from "lucide-react";
import type { ReactElement } from "react";
import { ButtonLink } from "./_ui/button";
import { EmptyState } from "./_ui/empty-state";

export default function NotFound(): ReactElement {
  return (
    <div className="grid min-h-[80dvh] place-items-center">
      <EmptyState
        icon={SearchX}
        title="Nothing here"
        heading="h1"
        actions={<ButtonLink href="/">Go to runs</ButtonLink>}
      >
        This page does not exist, or you have no access to it. Check the address, or ask an admin for access to its
        project.
      </EmptyState>
    </div>
  );
}
