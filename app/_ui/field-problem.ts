const IN_BODY = /^(?:(\w+)(?:\[(\d+)\])? in t|T)he request's body: (.+)$/s;

/** Words a refusal of a body for someone who filled in a form. Only a list's item is quoted, so never a password. */
export function inFormWords(detail: string, body: unknown): string {
  const [, field = "form", index, fault] = IN_BODY.exec(detail) ?? [];
  if (fault === undefined) return detail;
  const item: unknown = index && (body as Record<string, unknown[]> | undefined)?.[field]?.[Number(index)];
  const subject = typeof item === "string" ? `“${item}”` : `The ${field.replaceAll("_", " ")}`;
  return `${subject}${/^(must|cannot) /.test(fault) ? "" : ":"} ${fault}`;
}
