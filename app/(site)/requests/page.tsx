import type { Metadata } from "next";
import type { ReactElement } from "react";
import { RefreshOnReturn } from "@/app/_access/refresh-on-return";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { listRequests } from "@/lib/access/requests/read";
import { pageViewer } from "@/lib/http/page";
import { RequestList } from "./request-list";

export const metadata: Metadata = { title: "Access requests" };

export default async function RequestsPage(): Promise<ReactElement> {
  const requests = await listRequests(await pageViewer("/requests"));
  return (
    <PageBody>
      <RefreshOnReturn />
      <PageHeader title="Access requests" description="Your own, and those that you may decide." />
      <RequestList requests={requests} />
    </PageBody>
  );
}
