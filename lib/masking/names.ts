// What a name says about the value under it.

/**
 * `maybe` is a name with other meanings too, such as `token`. A `constant` such as `MAPS_KEY` more often has another,
 * and `inQuery` means a credential only in a URL.
 */
export type CredentialKind =
  "password" | "authorization" | "cookie" | "secret" | "maybe" | "constant" | "inQuery" | "headers";

/** Every name that `kindOfName` knows ends so. */
export const LAST_WORDS =
  `token key keys secret password passwd pass passphrase pwd auth authorization cookie credential
  credentials sig signature headers secretstring key-data`.split(/\s+/);

// Positions in a list, and a tokenizer's own tokens.
const HARMLESS_TOKEN =
  /(?:^|_)(?:next|prev|previous|page|pagination|continuation|cursor|sync|resume|cancel|cancellation|idempotency|request|first|last|start|end|stop|eos|bos|pad|unk|sep|cls|mask|special|input|output|per|max|min|design|color|base|quote|from|to|key_?word|public_key)_token$/;

const KINDS: readonly (readonly [RegExp, CredentialKind | null])[] = [
  [/passw(?:or)?d$|passphrase$|(?:^|_)pwd$/, "password"],
  [
    /(?:db|database|sql|pg|postgres|mongo|redis|mq|amqp|smtp|imap|mail|ftp|ssh|ldap|proxy|auth|admin|root|user)_pass$/,
    "password",
  ],
  [/(?:^|_)authorization$/, "authorization"],
  [/(?:^|_)cookie$/, "cookie"],
  [/(?:^|_)(?:extra|default|custom|additional|otlp(?:_[a-z]+)?)_headers$/, "headers"],
  [HARMLESS_TOKEN, null],
  [/(?:_|access|auth|api|refresh|session)token$|secret(?:_string)?$|api_?keys?$|client_key_data$/, "secret"],
  [
    /(?:access|secret|private|subscription|account|signing|encryption|master|license|auth|admin|service|role)_?key$/,
    "secret",
  ],
  [/^x_(?!.*(?:idempotency|cache|public)).*_key$/, "secret"],
  [/^(?:token|pass)$|(?:^|_)(?:auth|credentials?|app_key|client_key)$/, "maybe"],
  [/^(?:key|sig|signature|x_(?:amz|goog)_signature)$/, "inQuery"],
];

const HARMLESS_HEADER =
  /^(?:accept|content|trace|baggage|host|origin|cache|anthropic-)|(?:id|agent|version|beta|refer+er|title|name|url|organization|project)$/i;

const CONSTANT = /^(?!.*(?:PUBLI|CACHE|IDEMPOTENCY|PARTITION|OBJECT|GPG))[A-Z\d_]+_(?:KEY|PASS)$/;

const ENDS_AS_NAME = new RegExp(`(?:${LAST_WORDS.join("|")})$`, "i");
const MAX_NAME_LENGTH = 64;
const MAX_REMEMBERED = 4096;
const remembered = new Map<string, CredentialKind | null>();

function classify(name: string): CredentialKind | null {
  if (!ENDS_AS_NAME.test(name)) return null;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/^.*\.(?=token$)|^[^a-z]+/, "")
    .replace(/[^a-z\d]+/g, "_");
  return KINDS.find(([pattern]) => pattern.test(words))?.[1] ?? (CONSTANT.test(name) ? "constant" : null);
}

export function kindOfName(name: string): CredentialKind | null {
  if (name.length > MAX_NAME_LENGTH) return classify(name.slice(-MAX_NAME_LENGTH));
  let kind = remembered.get(name);
  if (kind === undefined) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    // A copy, since a slice would keep the whole of the text that it came from.
    remembered.set([...name].join(""), (kind = classify(name)));
  }
  return kind;
}

const NAME_CHARACTER = /[\w.-]/;
const ESCAPE_BEFORE_NAME = /^(?:\\u[\da-f]{4}|\\.|%[\dA-F]{2})/;

/** Where the name that ends at `end` begins. The n of an escaped line end is no part of it. */
export function startOfName(text: string, end: number): number {
  let start = end;
  while (start > 0 && end - start < MAX_NAME_LENGTH && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  const escape = start > 0 ? ESCAPE_BEFORE_NAME.exec(text.slice(start - 1, start + 5)) : null;
  return escape === null ? start : start - 1 + escape[0].length;
}

/** A header that a program adds to its model calls is most often a gateway's key, under any name. */
export function kindOfAddedHeader(name: string): CredentialKind | null {
  return kindOfName(name) ?? (HARMLESS_HEADER.test(name.slice(0, MAX_NAME_LENGTH)) ? null : "maybe");
}
