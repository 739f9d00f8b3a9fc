"use client";

import type { FormEvent, ReactElement } from "react";
import { valuesOf } from "../_access/form-dialog";
import { api } from "../_ui/api";
import { Button } from "../_ui/button";
import { Field, Input } from "../_ui/field";
import { Notice } from "../_ui/notice";
import { useAction } from "../_ui/use-action";
import { attemptSignIn } from "./attempt";
import { signInError } from "./errors";

interface PasswordFormProps {
  /** A path on this site. */
  next: string;
  submit: string;
  /** A one-time link, with which the form first sets the account up. */
  link?: { path: string; token: string };
  /** An address that cannot be changed. */
  email?: string;
  /** Where passwords are off, the set-up asks for the address alone, and goes on to the provider. */
  passwordless?: boolean;
}

export function PasswordForm({ next, submit, link, email, passwordless }: PasswordFormProps): ReactElement {
  const action = useAction(async (event: FormEvent<HTMLFormElement>) => {
    const account = valuesOf(event);
    if (link) await api("POST", link.path, { ...account, token: link.token });
    if (passwordless) return attemptSignIn("oidc", { callbackUrl: next });
    const result = await attemptSignIn("credentials", { ...account, redirect: false, callbackUrl: "/" });
    if (!result?.ok) throw new Error(signInError(result?.error));
    window.location.assign(next);
  });
  return (
    <form method="post" onSubmit={action.run} className="flex flex-col gap-4">
      <Field label="Email" hint={passwordless && "The one that you have at your identity provider."}>
        {/* Not type="email", which refuses an address with an accent. */}
        <Input
          name="email"
          inputMode="email"
          autoCapitalize="none"
          spellCheck={false}
          autoComplete="username"
          required
          defaultValue={email}
          readOnly={email !== undefined}
          autoFocus={email === undefined}
          className="read-only:bg-sunken read-only:text-muted"
        />
      </Field>
      {!passwordless && (
        <Field label="Password" hint={link && "At least 8 characters."}>
          <Input
            name="password"
            type="password"
            autoComplete={link ? "new-password" : "current-password"}
            minLength={link && 8}
            autoFocus={email !== undefined}
            required
          />
        </Field>
      )}
      {action.error && <Notice tone="bad">{action.error}</Notice>}
      <Button type="submit" variant="primary" busy={action.busy}>
        {submit}
      </Button>
    </form>
  );
}
