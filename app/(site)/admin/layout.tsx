import type { ReactNode } from "react";
import { RefreshOnReturn } from "@/app/_access/refresh-on-return";
import { LinkTabs } from "@/app/_ui/tabs";
import { signedInViewer } from "@/lib/http/caller";
import { ADMIN_SECTIONS } from "./sections";

/** It only draws the navigation. Each page calls `pageAdmin`. */
export default async function AdminLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  if (!(await signedInViewer())?.admin) return children;
  return (
    <>
      <div className="border-b">
        <div className="mx-auto -mb-px max-w-7xl px-4 pt-1.5 sm:px-8">
          <LinkTabs label="Admin" links={ADMIN_SECTIONS} className="-mx-1.5 px-1.5 sm:gap-6" />
        </div>
      </div>
      <RefreshOnReturn />
      {children}
    </>
  );
}
