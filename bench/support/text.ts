import { readdirSync, readFileSync } from "node:fs";

/** Gives about `length` characters. `random(n)` is a whole number below n. */
export type TextSource = (random: (below: number) => number, length: number) => string;

const VOCABULARY = (
  "an as at be by can do has in it no of on or so the to up was we will you about again agreed almost answer asked " +
  "basket booking broken carrier charge claim courier credit deposit discount dispute estimate export figure filter " +
  "found handled import ledger limit manager margin notice number overdue parcel partner payroll price quote reason " +
  "receipt record renewal return review salary sample schedule seller service signed status stock storage subject " +
  "survey ticket timeline tracking transfer update vendor voucher weekly naïve München 大阪"
).split(" ");

/** About 80 words in any order, which flatters compression and search. */
export const fewWords: TextSource = (random, length) => {
  let text = "";
  while (text.length < length) text += `${VOCABULARY[random(VOCABULARY.length)]} `;
  return `${text.trimEnd()}.`;
};

/** Real prose: stretches of the manual that comes with the installed Next.js. */
export function realProse(): TextSource {
  const folder = "node_modules/next/dist/docs";
  const pages = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".md"));
  const text = pages
    .sort()
    .map((name) => readFileSync(`${folder}/${name}`, "utf8").replace(/```[^]*?```/g, ""))
    .join(" ")
    .replace(/\s+/g, " ");
  return (random, length) => {
    const start = random(text.length - length);
    return text.slice(start, start + length).toWellFormed();
  };
}
