import type { OpenableKind } from "@/lib/levels/open-labels";

export const LABEL_KIND_WORDS: Record<OpenableKind, string> = {
  user: "End user",
  release: "Release",
  environment: "Environment",
  agent: "Free-form agent names",
  tag: "Tags",
  metadata: "Metadata",
};

export function labelInWords(name: string): string {
  const [, kind, key] = /^(\w+)(?:\.(.+))?$/.exec(name) ?? [];
  if (key === undefined) return LABEL_KIND_WORDS[kind as OpenableKind];
  return kind === "tag" ? `The tag “${key}”` : `Metadata “${key}”`;
}
