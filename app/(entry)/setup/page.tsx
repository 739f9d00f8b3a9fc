import type { Metadata } from "next";
import type { ReactElement } from "react";
import { isSetupLinkValid } from "@/lib/access/sign-in/setup";
import { signInSettings } from "@/lib/access/sign-in/settings";
import type { QueryProps } from "@/lib/http/page";
import { DeadLink } from "../dead-link";
import { PasswordForm } from "../password-form";

export const metadata: Metadata = { title: "Set up" };

export default async function SetupPage({ searchParams }: QueryProps): Promise<ReactElement> {
  const token = String((await searchParams).token);
  if (!(await isSetupLinkValid(token))) {
    return (
      <DeadLink title="This set-up link does not work">
        It is wrong or has been used. A site with no admin prints a new one each time it starts.
      </DeadLink>
    );
  }
  return (
    <>
      <div>
        <h1 className="text-lg font-semibold">Create the first admin</h1>
        <p className="text-muted">You will manage this site, and see everything in the project “default”.</p>
      </div>
      <PasswordForm
        next="/"
        submit="Create account"
        link={{ path: "/api/setup", token }}
        passwordless={!signInSettings().passwords}
      />
    </>
  );
}
