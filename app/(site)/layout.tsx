import type { ReactNode } from "react";
import { AccessGuard } from "@/app/_access/access-guard";
import { DeletedProjectHolder } from "@/app/_access/removal/deleted-project";
import { Shell } from "@/app/_ui/shell/shell";
import { UpgradeNotice } from "@/app/_ui/shell/upgrade-notice";
import { takeSnapshot } from "@/lib/access/take-snapshot";
import { signedInViewer } from "@/lib/http/caller";
import { upgradeJobId } from "@/lib/store/jobs/progress";

/** It draws the shell, and keeps an open page in step with access. Each page checks access itself when it is rendered. */
export default async function SiteLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const viewer = await signedInViewer();
  if (viewer === null) return children;
  const access = await takeSnapshot(viewer);
  const isReindexing = (await upgradeJobId()) !== undefined;
  return (
    <DeletedProjectHolder>
      <AccessGuard access={access}>
        <Shell
          user={{ email: viewer.email, admin: viewer.admin }}
          projects={access.projects}
          notice={isReindexing && <UpgradeNotice />}
        >
          {children}
        </Shell>
      </AccessGuard>
    </DeletedProjectHolder>
  );
}
