import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactElement } from "react";
import { needsSetup } from "@/lib/access/sign-in/setup";
import { signInSettings } from "@/lib/access/sign-in/settings";
import { signedInViewer } from "@/lib/http/caller";
import type { QueryProps } from "@/lib/http/page";
import { settings } from "@/lib/site/settings";
import { Notice } from "../../_ui/notice";
import { HOME_PATH } from "../../_ui/shell/home";
import { isWrongAccount } from "../errors";
import { PasswordForm } from "../password-form";
import { ProviderButton } from "../provider-button";
import { ForgottenPassword } from "./forgotten-password";
import { LastFailure } from "./last-failure";

export const metadata: Metadata = { title: "Sign in" };

/** Only an address on this site, so that a crafted link cannot send someone elsewhere after signing in. */
function pathOnSite(address: unknown): string {
  const url = typeof address === "string" ? URL.parse(address, settings().url) : null;
  return url?.origin === settings().url ? url.pathname.replace(/^\/+/, "/") + url.search : HOME_PATH;
}

export default async function SignInPage({ searchParams }: QueryProps): Promise<ReactElement> {
  const { callbackUrl, error } = await searchParams;
  const { passwords, provider } = signInSettings();
  const next = pathOnSite(callbackUrl);
  // Back through the provider's pages repeats a sign-in that has already succeeded.
  if (error === "sign_in_stale" && (await signedInViewer())) redirect(next);
  return (
    <>
      <h1 className="text-lg font-semibold">Sign in</h1>
      {(await needsSetup()) && (
        <Notice title="This site has no admin yet">
          Open the set-up link that the server printed in its terminal.
        </Notice>
      )}
      <LastFailure />
      {provider && (
        <ProviderButton name={provider.name} next={next} alone={!passwords} asksWho={isWrongAccount(error)} />
      )}
      {passwords && <PasswordForm next={next} submit="Sign in" />}
      {passwords && <ForgottenPassword />}
    </>
  );
}
