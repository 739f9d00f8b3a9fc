"use client";

import { useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { Notice } from "../../_ui/notice";
import { signInError } from "../errors";

/** Why the last attempt failed. It follows the address, which the next attempt clears. */
export function LastFailure(): ReactElement | null {
  const error = useSearchParams().get("error");
  return error ? <Notice tone="bad">{signInError(error)}</Notice> : null;
}
