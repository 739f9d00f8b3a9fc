import type { Metadata } from "next";
import type { ReactElement } from "react";
import { NewToken, TokenTable } from "@/app/_access/tokens";
import { PageBody, PageHeader, Section } from "@/app/_ui/page-header";
import { readDirectory } from "@/lib/access/directory";
import { listTokens } from "@/lib/access/token-list";
import { pageAdmin } from "@/lib/http/page";

export const metadata: Metadata = { title: "Keys" };

export default async function KeysPage(): Promise<ReactElement> {
  const viewer = await pageAdmin("/admin/keys");
  const [tokens, { projects }] = await Promise.all([listTokens(viewer, "managed"), readDirectory(viewer)]);
  return (
    <PageBody wide>
      <PageHeader
        title="Ingest keys"
        description="A key writes runs to one project, and reads nothing."
        actions={<NewToken projects={projects.map(({ name }) => name)} />}
      />
      <TokenTable label="Ingest keys" owner="Project" tokens={tokens.filter(({ kind }) => kind === "ingest")} />
      <Section title="Personal tokens" description="People make these on their account page. Each acts as its owner.">
        <TokenTable label="Personal tokens" owner="Owner" tokens={tokens.filter(({ kind }) => kind === "personal")} />
      </Section>
    </PageBody>
  );
}
