import { tryParseJson } from "../../json/parse";
import type { Json, JsonObject } from "../../json/value";
import { countOf, wordOf } from "../fields";

const MAX_PATH_LENGTH = 16;

type Tree = Map<string, Tree | Json>;

/** Numbered keys become a list, in order and without the gaps, so that a huge index costs nothing. */
function valueOf(node: Tree | Json): Json {
  if (!(node instanceof Map)) return node;
  const members = [...node].map(([key, child]): [string, Json] => [key, valueOf(child)]);
  if (!members.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(members);
  return members.sort(([left], [right]) => Number(left) - Number(right)).map(([, value]) => value);
}

/** A span's attributes. Conventions take what they understand, so that what is left is stored, and nothing twice. */
export class Attributes extends Map<string, Json> {
  /** The first of these keys that is present. The others are taken too where they only repeat it. */
  take(...keys: string[]): Json | undefined {
    let found: Json | undefined;
    for (const key of keys) {
      const value = this.get(key);
      if (value === undefined || (found !== undefined && value !== found)) continue;
      found = value ?? undefined;
      this.delete(key);
    }
    return found;
  }

  word(...keys: string[]): string | undefined {
    return wordOf(this.take(...keys));
  }

  count(...keys: string[]): number | undefined {
    return countOf(this.take(...keys));
  }

  /** Attributes cannot nest in most SDKs, so structure travels as JSON text. */
  json(...keys: string[]): Json | undefined {
    const value = this.take(...keys);
    return typeof value === "string" ? (tryParseJson(value) ?? value) : value;
  }

  /** Everything under a prefix, as the structure that the dotted keys spell. */
  tree(prefix: string): Json | undefined {
    let root: Tree | undefined;
    for (const [key, value] of this) {
      if (!key.startsWith(prefix)) continue;
      const path = key.slice(prefix.length).split(".");
      const leaf = path.pop() ?? "";
      if (path.length > MAX_PATH_LENGTH) continue;

      let node: Tree | Json = (root ??= new Map());
      for (const segment of path) {
        if (!(node instanceof Map)) break;
        if (!node.has(segment)) node.set(segment, new Map());
        node = node.get(segment) ?? null;
      }
      if (!(node instanceof Map) || node.has(leaf)) continue;
      node.set(leaf, value);
      this.delete(key);
    }
    return root && valueOf(root);
  }

  toObject(): JsonObject {
    return Object.fromEntries(this);
  }
}
