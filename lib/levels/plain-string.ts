// A name is plain when its shape is not that of an address, a path, a credential file or an access key.

const ALPHABET = /^[\w.:/@+-]{1,200}$/;

const ACCESS_KEYS = [
  /sk-[\w-]{16}/,
  /glpat-[\w-]{20}/,
  /AIza[\w-]{30}/,
  /eyJ[\w-]{10}/,
  /[srp]k_(?:live|test)_[A-Za-z\d]{10}/,
  /(?:gh[pousr]|whsec)_[A-Za-z\d]{20}/,
  /(?:hf|npm)_[A-Za-z\d]{30}/,
  /github_pat_\w{20}/,
  /(?:xox[abposre]|xapp)-[A-Za-z\d-]{10}/,
  /A[KS]IA[A-Z\d]{16}/,
];
const ACCESS_KEY = new RegExp(`(?:^|[^A-Za-z\\d])(?:${ACCESS_KEYS.map((shape) => shape.source).join("|")})`);

const STORAGE_SCHEME =
  /^(?:https?|s3a?|gc?s|az|abfss?|wasbs?|adls?|file|ftps?|sftp|ssh|git|hdfs|dbfs|r2|oss|cos|b2|lakefs[a-z\d-]*):/;

const MODEL_HUBS = new Set(["hf.co", "huggingface.co", "modelscope.cn", "registry.ollama.ai"]);
const ADDRESS_SHAPES = {
  scheme: /^[a-z][a-z\d+.-]*:$/,
  withPort: /^[^:]+:\d+$/,
  host: /^(?:localhost|(?:[\w-]+\.)+[a-z]{2,})\.?$/,
  ipv4: /^\d*\.[\d.]*$/,
  ipv6: /^[\da-f]*:[\da-f]*:[\da-f:]*$/,
  userAtHost: /^[^@]+@./,
};

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const TOP_FOLDERS = words("root etc private volumes tmp var");
const DEEP_TOP_FOLDERS = words("opt srv mnt run proc dev sys usr snap nix media boot");
const HOME_FOLDERS = words("home users cygdrive windows");
const SECRET_FILE_START = /^(?:id_(?:rsa|ed25519|ecdsa|dsa)|credentials|creds)/;
const SECRET_FILES = words("authorized_keys known_hosts passwd shadow sam htpasswd kubeconfig secret secrets");
const SECRET_EXTENSIONS = words(
  "pem key p12 pfx ppk crt der gpg asc env json yml yaml toml ini cfg conf properties txt netrc kdbx db sqlite tfstate csv",
);

function holdsPassword(part: string): boolean {
  return part.includes("@") && part.split("@", 2).some((piece) => piece.includes(":"));
}

function isAddress(part: string): boolean {
  return !MODEL_HUBS.has(part) && Object.values(ADDRESS_SHAPES).some((shape) => shape.test(part));
}

function isSecretFile(name: string): boolean {
  const extensions = name.split(".").slice(1);
  return SECRET_FILE_START.test(name) || SECRET_FILES.has(name) || extensions.some((it) => SECRET_EXTENSIONS.has(it));
}

function isPathOrUrl(parts: readonly string[]): boolean {
  const leading = parts.slice(0, -1);
  const first = parts[0] ?? "";
  return (
    first === "" ||
    /^[a-z]:/.test(first) ||
    TOP_FOLDERS.has(first) ||
    (leading.length > 1 && DEEP_TOP_FOLDERS.has(first)) ||
    parts.some((part) => part.startsWith(".")) ||
    leading.some((part) => HOME_FOLDERS.has(part) || isAddress(part)) ||
    isSecretFile(parts.at(-1) ?? "")
  );
}

/** Every rule for a plain string but the limit of one slash, which a model's name may pass. */
export function hasPlainShape(text: string): boolean {
  if (!ALPHABET.test(text) || ACCESS_KEY.test(text) || text.includes("://") || text === "." || text === "..") {
    return false;
  }
  const parts = text.toLowerCase().split("/");
  if (parts.some((part) => holdsPassword(part) || STORAGE_SCHEME.test(part))) return false;
  return parts.length === 1 || !isPathOrUrl(parts);
}
