/** How someone acted, as the audit log names it. */
export const VIA_WORDS: Record<string, string> = {
  page: "Page",
  api: "API",
  link: "Link",
  command: "Command",
  server: "Server",
};
