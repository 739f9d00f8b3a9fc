"use client";

import { signIn } from "next-auth/react";
import type { FormEvent, ReactElement } from "react";
import { api } from "../_ui/api";
import { Button } from "../_ui/button";
import { Field, Input } from "../_ui/field";
import { Notice } from "../_ui/notice";
import { useAction } from "../_ui/use-action";

interface PasswordFormProps {
  /** A path on this site. */
  next: string;
  /** With a set-up token, the form makes the account before it signs in. */
  setupToken?: string;
}

export function PasswordForm({ next, setupToken }: PasswordFormProps): ReactElement {
  const submit = useAction(async (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const account = Object.fromEntries(new FormData(event.currentTarget));
    if (setupToken !== undefined) await api("POST", "/api/setup", { ...account, token: setupToken });
    const result = await signIn("credentials", { ...account, redirect: false, callbackUrl: "/" });
    if (!result?.ok) throw new Error("That email address and password do not match an account.");
    window.location.assign(next);
  });
  const isNew = setupToken !== undefined;
  return (
    <form method="post" onSubmit={submit.run} className="flex flex-col gap-4">
      <Field label="Email">
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label="Password" hint={isNew && "At least 8 characters."}>
        <Input name="password" type="password" autoComplete={isNew ? "new-password" : "current-password"} required />
      </Field>
      {submit.error && <Notice tone="bad">{submit.error}</Notice>}
      <Button type="submit" variant="primary" busy={submit.busy}>
        {isNew ? "Create account" : "Sign in"}
      </Button>
    </form>
  );
}
