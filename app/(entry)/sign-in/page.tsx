import type { Metadata } from "next";
import type { ReactElement } from "react";
import { needsSetup } from "@/lib/access/setup";
import type { SearchParams } from "@/lib/http/page";
import { settings } from "@/lib/site/settings";
import { Notice } from "../../_ui/notice";
import { PasswordForm } from "../password-form";

export const metadata: Metadata = { title: "Sign in" };

/** Only an address on this site, so that a crafted link cannot send someone elsewhere after signing in. */
function pathOnSite(address: unknown): string {
  const url = typeof address === "string" ? URL.parse(address, settings().url) : null;
  return url?.origin === settings().url ? url.pathname.replace(/^\/+/, "/") + url.search : "/";
}

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactElement> {
  const { callbackUrl } = await searchParams;
  return (
    <>
      <h1 className="text-lg font-semibold">Sign in</h1>
      {(await needsSetup()) && (
        <Notice title="This site has no admin yet">
          Open the set-up link that the server printed in its terminal.
        </Notice>
      )}
      <PasswordForm next={pathOnSite(callbackUrl)} />
    </>
  );
}
