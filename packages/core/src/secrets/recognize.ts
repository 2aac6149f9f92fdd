// Which values are secrets. An ordinary value is never one, whatever its variable is called.

const PASSWORD_NAME = /password|passwd|passphrase|_pwd$/i;
/** `DB_PASS` holds a password, and `RENDER_PASS` does not. */
const PASS_NAME = /(^|_|ssh|pg|db)pass(_|$)/i;
/** These say something about passwords, and hold none. */
const ABOUT_PASSWORDS = /^password_|_(file|path|dir|url|name|id|arn|ref|hasher|policy|length|command|prompt|store)$/i;
/** Names that are given to little but credentials. */
const CREDENTIAL_NAME = /(token|secret|credentials?|(api|access|secret|private|signing)[_-]?key|(^|_)(pat|auth|dsn))$/i;
/** Names that are given to credentials, and to much else: `S3_KEY`, `SECRET_NAME`. */
const KEY_NAME = /(key|token|secret|password|credential|webhook|auth)s?(?![a-z])/i;
/** Each of the patterns for names of secrets needs one of these. */
const NAME_PARTS = ["pass", "_pwd", "token", "secret", "credential", "key", "auth", "dsn", "webhook", "pat"];
const PUBLIC_NAME = /public|publishable|(cache|gpg|project)_?key|key_?id$/i;

/** How the best-known issuers start their credentials. */
const KNOWN_PREFIX =
  /^(sk-((proj|ant|or|live|test|admin|svcacct)-|[A-Za-z\d]{20})|[sr]k_(live|test)_\w{6}|gh[pousr]_\w{8}|github_pat_|glpat-|xox[a-z]-|A[KS]IA[A-Z\d]{16}|AIza[\w-]{20}|(npm|hf|gsk)_[A-Za-z\d]{20}|eyJ[\w-]+\.eyJ)|PRIVATE KEY-----/;
const PLACEHOLDER = /^(sk-)?(no|not)[-_ ](key|needed|required|used)([-_ ][a-z]+)?$|^lm-studio$/i;
const PLAIN_WORD = /^([A-Z]?[a-z]{1,15}|[A-Z]{1,15})$/;
const WORDS_OR_NUMBERS = /^[a-z]+([-_ ][a-z]+)?$|^[\d/]+$/i;
/** The likes of `<|endoftext|>`, and a template's `<your key>`. */
const BRACKETED = /^<.*>$|^\[\w+\]$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** A commit, a checksum or an id, unless its variable's name says otherwise. */
const HASH = /^(sha\d+[:-])?[\da-f-]+$/i;
const URL_PASSWORD = /^[a-z][a-z\d+:]*:\/\/([^/:@]*):([^/]+)@/;
/** In a connection string or an address's query. */
const PASSWORD_FIELD =
  /(?:^|[;?& ])(?:password|pwd|accountkey|sharedaccesskey|client_secret|api_?key|(?:access_)?token)=([^;&\s]+)/gi;
const ADDRESS = /^[a-z][a-z\d+]*:\/\//;
const FILE_PATH = /^(~|\.{1,2})?\/[\w./ @-]*$|^[\w./ @-]+\.[a-z][a-z\d]{1,7}$/;
/** Words, numbers and the likes of `q1` or `x64`, with the marks that names and paths have between them. */
const NAME_LIKE = /^([A-Za-z]+\d*|\d+[A-Za-z]*)([-_./:@ ]+([A-Za-z]+\d*|\d+[A-Za-z]*))*$/;

const SHORTEST = { password: 6, digits: 8, key: 8, random: 16, suspectName: 16, name: 24 };
/** Random text changes between capitals, small letters and digits more often than words do. */
const MAX_RANDOM_RUN = 4;

function isRandom(word: string): boolean {
  if (word.length < SHORTEST.random) return false;
  if (/^(?=.*\d)(?=.*[a-f])[\da-f]+$/.test(word)) return true;
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return word.length / runs.length < MAX_RANDOM_RUN;
}

const randomWords = (text: string): string[] => text.split(/[^A-Za-z\d]/).filter(isRandom);

function isPassword(value: string): boolean {
  if (/^\d+$/.test(value)) return value.length >= SHORTEST.digits;
  return value.length >= SHORTEST.password && !PLAIN_WORD.test(value) && !/^(~|\.{1,2})?\/[\w./-]*$/.test(value);
}

/** Whether a provider's or server's key is a real one, and not a placeholder for a server that needs none. */
export const isKey = (value: string): boolean =>
  value.length >= SHORTEST.key && !PLAIN_WORD.test(value) && !PLACEHOLDER.test(value) && !/^\d{1,15}$/.test(value);

function looksRandom(value: string): boolean {
  // Base 64 may start with a slash, and then has far more capitals than a path.
  const isBase64 = /^(?=(?:.*[A-Z]){8})[A-Za-z\d+/_-]{30,}=*$/.test(value) && isRandom(value.replace(/\W|_/g, ""));
  return isBase64 || UUID.test(value) || (!FILE_PATH.test(value) && randomWords(value).length > 0);
}

/** Letters, digits, and signs that no name, path or list has, as in a password that a password manager generated. */
const looksGenerated = (value: string): boolean =>
  /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])(?=.*[!#$%&*^~?+])[^\s/{}]{12,}$/.test(value);

/** For a variable whose name promises a credential: any key that doesn't read as a name, a path or an address. */
function looksLikeCredential(name: string, value: string): boolean {
  if (!isKey(value) || FILE_PATH.test(value) || ADDRESS.test(value)) return false;
  if (!NAME_LIKE.test(value)) return true;
  const isSuspect = /\d/.test(value) || /jwt|session|signing|client|webhook|api/i.test(name);
  return !value.includes("/") && value.length >= (isSuspect ? SHORTEST.suspectName : SHORTEST.name);
}

/** `inSpec` says that the spec refers to the variable with `{ env: NAME }`. */
export function isSecretVariable(name: string, value: string, inSpec: boolean): boolean {
  if (value.length < SHORTEST.password) return false;
  return looksSecret(name, value, inSpec) && !PLACEHOLDER.test(value) && !BRACKETED.test(value);
}

function looksSecret(name: string, value: string, inSpec: boolean): boolean {
  // Most of an environment is paths and settings, and every pattern that is tried slows the start of a run.
  if (value[0] !== "/" && KNOWN_PREFIX.test(value)) return true;
  if (value.startsWith("sk-") && (KEY_NAME.test(name) || !NAME_LIKE.test(value))) return true;
  const lowerCase = name.toLowerCase();
  if (!inSpec && !NAME_PARTS.some((part) => lowerCase.includes(part))) return false;
  return fitsItsName(name, value, inSpec);
}

/** The more a variable's name promises a secret, the less secret its value has to look. */
function fitsItsName(name: string, value: string, inSpec: boolean): boolean {
  const holdsPassword = (pattern: RegExp) => pattern.test(name) && !ABOUT_PASSWORDS.test(name);
  if (holdsPassword(PASSWORD_NAME)) return isPassword(value);
  if (holdsPassword(PASS_NAME)) return isPassword(value) && !WORDS_OR_NUMBERS.test(value);
  if (CREDENTIAL_NAME.test(name)) return looksRandom(value) || looksLikeCredential(name, value);
  if (PUBLIC_NAME.test(name)) return false;
  if (KEY_NAME.test(name)) return looksRandom(value) || looksGenerated(value);
  return inSpec && (looksGenerated(value) || (looksRandom(value) && !HASH.test(value)));
}

/** The passwords in an address or a connection string. One that is the same as its user's name hides nothing. */
export function passwordsWithin(value: string): string[] {
  const [, user, inUrl] = (value.includes("@") && URL_PASSWORD.exec(value)) || [];
  const inFields = value.includes("=") ? [...value.matchAll(PASSWORD_FIELD)].map(([, password]) => password) : [];
  return [inUrl, ...inFields]
    .filter((password) => password !== undefined)
    .filter((password) => password !== user && isPassword(password));
}

/** The parts of a secret that may turn up alone: a header's token, the token in an address, a key file's lines. */
export function partsOf(secret: string): string[] {
  const token = /^(?:bearer|basic|token) +(\S+)$/i.exec(secret)?.[1];
  if (token !== undefined) return isKey(token) ? [token] : [];
  if (ADDRESS.test(secret)) return randomWords(secret);
  return secret.split(/\\n|[\r\n"]/).filter((line) => line !== secret && randomWords(line).length > 0);
}
