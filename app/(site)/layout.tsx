import type { ReactNode } from "react";
import { Shell } from "@/app/_ui/shell/shell";
import { levelsOf } from "@/lib/access/levels";
import { signedInViewer } from "@/lib/http/caller";

/** It only draws the shell. Each page checks access itself, and sends a visitor to the sign-in. */
export default async function SiteLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const viewer = await signedInViewer();
  if (viewer === null) return children;
  const projects = Array.from(await levelsOf(viewer), ([name, level]) => ({ name, level }));
  return (
    <Shell user={{ email: viewer.email, admin: viewer.admin }} projects={projects}>
      {children}
    </Shell>
  );
}
