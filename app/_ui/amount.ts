const DOLLARS = /^(?:US\$|\$|USD)\s*|\s*(?:US\$|\$|USD)$/gi;
const PLAIN = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?$/i;
const DECIMAL_COMMA = /^\d*,\d+$/;
const GROUPED = /^[1-9]\d{0,2}(?:[,\s]\d{3})+(?:\.\d+)?$/;

/** A figure of 0 or more as people type it. Null for a blank, and NaN if it is none or could be two, as 1,250 could. */
export function amountIn(typed: string): number | null {
  if (typed.trim() === "") return null;
  const text = typed.normalize("NFKC").trim().replace(DOLLARS, "");
  if (PLAIN.test(text)) return Number(text);
  const [isDecimal, isGrouped] = [DECIMAL_COMMA.test(text), GROUPED.test(text)];
  if (isDecimal === isGrouped) return NaN;
  return Number(isDecimal ? text.replace(",", ".") : text.replace(/[,\s]/g, ""));
}

/** What to tell someone who typed this. Empty if it can be taken. */
export function amountFault(typed: string, required: boolean, max = Infinity): string {
  const amount = amountIn(typed);
  if (amount === null && !required) return "";
  if (amount === null || Number.isNaN(amount)) return "Type a number of 0 or more, such as 1250 or 1.25.";
  return amount > max ? `Type a number of at most ${max}.` : "";
}
