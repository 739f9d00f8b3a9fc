import type { ReactElement } from "react";
import { CodeBlock } from "../../_ui/code-block";

/** It names no admin, since anyone can open this page. */
export function ForgottenPassword(): ReactElement {
  return (
    <details className="text-muted">
      <summary className="link mx-auto w-fit cursor-pointer list-none">Forgot your password?</summary>
      <div className="mt-3 flex flex-col gap-2">
        <p>
          Ask an admin for a reset link. They make it under{" "}
          <strong className="font-medium text-ink">Admin → People</strong>, with{" "}
          <strong className="font-medium text-ink">Reset password</strong>.
        </p>
        <p>If you are the only admin, run this on the server:</p>
        <CodeBlock code="runglass user reset YOUR_EMAIL" />
      </div>
    </details>
  );
}
