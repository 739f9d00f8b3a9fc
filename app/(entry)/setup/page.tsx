import type { Metadata } from "next";
import type { ReactElement } from "react";
import { isSetupLinkValid } from "@/lib/access/setup";
import type { SearchParams } from "@/lib/http/page";
import { ButtonLink } from "../../_ui/button";
import { PasswordForm } from "../password-form";

export const metadata: Metadata = { title: "Set up", referrer: "no-referrer" };

export default async function SetupPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactElement> {
  const { token } = await searchParams;
  if (typeof token !== "string" || !(await isSetupLinkValid(token))) {
    return (
      <>
        <h1 className="text-lg font-semibold">This set-up link does not work</h1>
        <p className="text-muted">
          It is wrong or has been used. A site with no admin prints a new one each time it starts.
        </p>
        <ButtonLink href="/sign-in">Sign in</ButtonLink>
      </>
    );
  }
  return (
    <>
      <div>
        <h1 className="text-lg font-semibold">Create the first admin</h1>
        <p className="text-muted">You will manage this site, and see everything in the project “default”.</p>
      </div>
      <PasswordForm next="/" setupToken={token} />
    </>
  );
}
