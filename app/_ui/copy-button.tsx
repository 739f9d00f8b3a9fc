"use client";

import copy from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { Button, IconButton } from "./button";

interface CopyButtonProps {
  /** A function, where the text is costly to make. */
  text: string | (() => string);
  label?: string;
  /** Shows the label, and not the icon alone. */
  labelled?: boolean;
  className?: string;
}

export function CopyButton({ text, label = "Copy", labelled, className }: CopyButtonProps): ReactElement {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);

  // The library also works over plain HTTP, where browsers have no `navigator.clipboard`.
  const onClick = async (): Promise<void> => setCopied(await copy(typeof text === "string" ? text : text()));
  const shared = { icon: copied ? Check : Copy, className, onClick };
  const words = copied ? "Copied" : label;
  return labelled ? <Button {...shared}>{words}</Button> : <IconButton {...shared} label={words} />;
}
