import type { Metadata } from "next";
import type { ReactElement } from "react";
import { LinkTable } from "@/app/_access/links";
import { RefreshOnReturn } from "@/app/_access/refresh-on-return";
import { NewToken, TokenTable } from "@/app/_access/tokens";
import { PageBody, PageHeader, Section } from "@/app/_ui/page-header";
import { accountOf } from "@/lib/access/sign-in/account";
import { listLinks } from "@/lib/access/links/manage";
import { listTokens } from "@/lib/access/token-list";
import { pageViewer } from "@/lib/http/page";
import { SignInSettings } from "./sign-in-settings";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactElement> {
  const viewer = await pageViewer("/account");
  const { teams, ...signIn } = await accountOf(viewer);
  return (
    <PageBody>
      <RefreshOnReturn />
      <PageHeader
        title="Account"
        description={[viewer.email, viewer.admin && "admin", ...teams].filter(Boolean).join(" · ")}
      />
      <SignInSettings {...signIn} />
      <Section title="Personal tokens" description="A token acts as you, in scripts and tools." actions={<NewToken />}>
        <TokenTable label="Personal tokens" tokens={await listTokens(viewer, "own")} />
      </Section>
      <Section title="Share links" description="The links that you made. None shows more than you can see today.">
        <LinkTable links={await listLinks(viewer, "own")} show={["run"]} />
      </Section>
    </PageBody>
  );
}
