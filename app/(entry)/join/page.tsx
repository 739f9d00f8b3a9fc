import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ownerOfPasswordLink } from "@/lib/access/sign-in/invitations";
import { signInSettings } from "@/lib/access/sign-in/settings";
import type { QueryProps } from "@/lib/http/page";
import { HOME_PATH } from "../../_ui/shell/home";
import { DeadLink } from "../dead-link";
import { PasswordForm } from "../password-form";
import { ProviderButton } from "../provider-button";

export const metadata: Metadata = { title: "Choose a password" };

export default async function JoinPage({ searchParams }: QueryProps): Promise<ReactElement> {
  const token = String((await searchParams).token);
  const owner = await ownerOfPasswordLink(token);
  if (owner === null)
    return (
      <DeadLink title="This link does not work">
        It is wrong, has been used or has expired. Ask an admin for a new one.
      </DeadLink>
    );
  const provider = owner.isNew ? signInSettings().provider : null;
  const invitation = provider
    ? `Sign in as ${owner.email}, or choose a password.`
    : "Choose a password to finish your account.";
  return (
    <>
      <div>
        <h1 className="text-lg font-semibold">{owner.isNew ? "You are invited" : "Choose a new password"}</h1>
        <p className="wrap-anywhere text-muted">{owner.isNew ? invitation : "This signs you out everywhere else."}</p>
      </div>
      {provider && <ProviderButton name={provider.name} next={HOME_PATH} />}
      <PasswordForm
        next={HOME_PATH}
        submit={owner.isNew ? "Create account" : "Set password"}
        link={{ path: "/api/join", token }}
        email={owner.email}
      />
    </>
  );
}
