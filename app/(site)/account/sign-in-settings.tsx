"use client";

import type { ReactElement, ReactNode } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { useChange } from "@/app/_access/use-change";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Field, Input } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { Notice } from "@/app/_ui/notice";
import { signOut } from "@/app/_ui/sign-out";

function Row({ title, text, children }: { title: string; text: string; children: ReactNode }): ReactElement {
  return (
    <div className="flex flex-wrap items-center justify-between gap-3 px-4 py-3">
      <div>
        <h2 className="font-medium">{title}</h2>
        <p className="text-muted">{text}</p>
      </div>
      {children}
    </div>
  );
}

export function SignInSettings({ hasPassword, sessions }: { hasPassword: boolean; sessions: number }): ReactElement {
  const change = useChange();
  return (
    <div className="divide-y rounded-lg border">
      <Row
        title="Password"
        text={
          hasPassword ? "Changing it signs you out everywhere else." : "You sign in through your identity provider."
        }
      >
        {hasPassword && (
          <FormDialog
            title="Change password"
            trigger={<Button>Change password</Button>}
            submit="Change password"
            onSubmit={(values) =>
              change("PUT", "/api/account/password", values).then(() => (
                <Notice tone="good">Your password is changed.</Notice>
              ))
            }
          >
            <Field label="Current password">
              <Input name="current" type="password" autoComplete="current-password" required />
            </Field>
            <Field label="New password" hint="At least 8 characters.">
              <Input name="password" type="password" autoComplete="new-password" minLength={8} required />
            </Field>
          </FormDialog>
        )}
      </Row>
      <Row title="Sessions" text={`You are signed in on ${plural(sessions, "browser")}.`}>
        <FormDialog
          title="Sign out everywhere?"
          description="This browser is signed out too. Your tokens and links keep working until you revoke them."
          trigger={<Button>Sign out everywhere</Button>}
          submit="Sign out everywhere"
          danger
          onSubmit={async () => {
            await api("DELETE", "/api/account/sessions");
            return signOut();
          }}
        />
      </Row>
    </div>
  );
}
