// Runs in the browser too, which marks mentions in a note's text.

/** `@ana@example.com`, or `@ana`. Its one group is what follows the first @. */
export const MENTION =
  /(?<![\p{L}\p{N}@.])@([\p{L}\p{N}_](?:[\p{L}\p{N}_.+'-]{0,62}[\p{L}\p{N}_])?(?:@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,8})?)/gu;

/** The one address that a mention stands for. A first part that several share stands for none. */
export function mentionedAddress(mention: string, addresses: readonly string[]): string | undefined {
  const typed = mention.toLowerCase().replace(/'s$/, "");
  const found = addresses.filter((address) => address === typed || address.startsWith(`${typed}@`));
  return found.length === 1 ? found[0] : undefined;
}

export function mentionedIn(text: string, addresses: readonly string[]): string[] {
  const mentions = new Set(Array.from(text.matchAll(MENTION), ([, mention = ""]) => mention));
  return [...mentions].flatMap((mention) => mentionedAddress(mention, addresses) ?? []);
}

/** Changes all of a text but its mentions of these addresses. */
export function aroundMentions(text: string, addresses: readonly string[], change: (text: string) => string): string {
  let [changed, from] = ["", 0];
  for (const { 0: whole, 1: mention = "", index } of text.matchAll(MENTION)) {
    if (mentionedAddress(mention, addresses) === undefined) continue;
    changed += change(text.slice(from, index)) + whole;
    from = index + whole.length;
  }
  return changed + change(text.slice(from));
}
