"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";
import { useIsVisible } from "@/app/_ui/use-media";

const EAGER_MS = 500;
const PATIENT_MS = 5000;
const EAGER_FOR_MS = 60_000;

/** Has the server draw the page again, for as long as it is in view. */
export function LookAgain(): null {
  const router = useRouter();
  const visible = useIsVisible();
  const [looking, look] = useTransition();

  useEffect(() => {
    if (!visible || looking) return;
    const timer = setTimeout(
      () => look(() => router.refresh()),
      performance.now() < EAGER_FOR_MS ? EAGER_MS : PATIENT_MS,
    );
    return () => clearTimeout(timer);
  }, [router, visible, looking]);

  return null;
}
