import { decodeBase64Text } from "../plan/encoding.ts";
import { snakeCase } from "../plan/path.ts";
import { child, type Maybe, type Step, type ValueObject } from "../plan/value.ts";

const SECRET = new RegExp(
  "password|passwd|passphrase|(^|_)(pass|pwd|pw|psk|secrets?|tokens?|credentials?|apikey|sas|kube_?config|auth_string|connection_strings?" +
    "|authorization|dockerconfigjson|plaintext|key_material|(private|api|access|secret|shared|license|master|client|account|auth|app" +
    "|signing|encryption|primary|secondary|preshared|instrumentation|subscription|integration|routing|readonly)_?keys?)(_|$)",
);
/** Last words that make a name describe a secret, or point to one. */
const ABOUT = new RegExp(
  "(^|_)(ids?|arns?|names?|types?|length|policy|versions?|enabled|ttl|days|validity|units|count|ref|endpoint|mode|method" +
    "|duration|format|algorithm|source|from|required|rotation|expiry|expiration|at|age|link|scopes?|size|bits|file|path|cidrs|policies|period|uses)$",
);

/** `about` is the name of something that is no secret even inside a block of secrets. */
export type NameKind = "secret" | "about" | "plain";

interface Traits {
  readonly kind: NameKind;
  readonly isValue: boolean;
}

const traits = new Map<string, Traits>();

function traitsOf(name: string): Traits {
  const known = traits.get(name);
  if (known) return known;
  const words = snakeCase(name);
  const kind = ABOUT.test(words) ? "about" : SECRET.test(words) ? "secret" : "plain";
  const found = { kind, isValue: /^(string_?|parameter_?)?values?$/i.test(name) } as const;
  traits.set(name, found);
  return found;
}

export function kindOfName(name: string): NameKind {
  return traitsOf(name).kind;
}

const LABELS = ["name", "key", "Name", "Key", "ParameterKey"];

/** Whether a member could be a secret by its name, or make another one, whatever the values are. */
export function maySignalSecret(parent: ValueObject, name: string): boolean {
  const { kind, isValue } = traitsOf(name);
  return (
    kind === "secret" || isValue || (LABELS.includes(name) && Object.keys(parent).some((one) => traitsOf(one).isValue))
  );
}

/** Whether `name` is the value of a pair such as `{ name = "DB_PASSWORD", value = "…" }`. */
export function isSecretValueOf(parent: Maybe, name: string): boolean {
  if (!traitsOf(name).isValue) return false;
  return LABELS.some((label) => {
    const text = child(parent, label);
    return typeof text === "string" && kindOfName(text) === "secret";
  });
}

/** Whether what stands under `name` is a secret, given whether its parent is one. */
export function isSecretMember(parent: Maybe, name: string, parentIsSecret: boolean): boolean {
  const { kind, isValue } = traitsOf(name);
  return kind === "secret" || (parentIsSecret && kind === "plain") || (isValue && isSecretValueOf(parent, name));
}

const CLAIM = /^[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){2,9}(?:\/[\w./-]{0,200})?:(\w{1,80})$/;

/** A condition on a claim, such as `token.actions.githubusercontent.com:sub`. Its issuer's host says nothing of its value. */
export function isClaim(name: string): boolean {
  const claim = name.includes(":") ? CLAIM.exec(name)?.[1] : undefined;
  return claim !== undefined && kindOfName(claim) !== "secret";
}

/** Words that settings with secret-like names hold: `http_tokens = "required"`. */
export function isSettingWord(text: string): boolean {
  return /^(required|optional|enabled|disabled|true|false|none|default|auto|on|off|yes|no)$/i.test(text);
}

export const PRIVATE_KEY = /PRIVATE KEY( BLOCK)?-----/i;
const CREDENTIAL = /:\/\/[^\s/:@]{0,200}:[^\s/@]{1,500}@|\b(bearer|basic) [\w.~+/=-]{16}/i;
const ASSIGNMENT =
  /(?<![\w-])([\w-]{2,80})(?![\w-])\\?["']?(?:[ \t]{0,20}[=:][ \t]{0,20}|(?<=(?:^| )--[\w-]{1,78}) )\\?["']?[^\s"'\\,;{}[]/g;

const LABELLED = /^(password|token|secret):/i;

function holdsCredential(text: string): boolean {
  if (!/[=: ]/.test(text)) return false;
  if (CREDENTIAL.test(text) || PRIVATE_KEY.test(text)) return true;
  // `secretsmanager:GetSecretValue` and `arn:…:secret:name` have the form of an assignment.
  const isName = /^(arn:|[\w-]+:[\w*]+$)/.test(text) && !/[\s=]/.test(text) && !LABELLED.test(text);
  return (
    !isName && [...text.matchAll(ASSIGNMENT)].some(([, name = ""]) => kindOfName(name) === "secret" || name === "sig")
  );
}

/** Whether a text, or its base64, shows a credential by its form: in a URL, as a private key, or as `password=…`. */
export function showsCredential(text: string): boolean {
  return holdsCredential(text) || holdsCredential(decodeBase64Text(text) ?? "");
}

/** A URL's password may hold a slash, and Go's drivers write their URL with no scheme. */
const LOOSE_URL = /:\/\/[^\s/:@"]{0,200}:(?!\d{1,5}[/?#])[^\s@"]{1,500}@|@(?:tcp|unix)\(/;
/** What stands between the arguments of a command that is written as a list, in JSON or YAML. */
const BETWEEN_ARGUMENTS = /(?:\n *- |[\s"',[\\]){1,80}/g;

/** The variants of those same forms that `showsCredential` misses. Stored hashes keep it from learning them. */
export function showsCredentialLoosely(text: string): boolean {
  if (text.includes("@") && LOOSE_URL.test(text)) return true;
  if (!text.includes("--")) return false;
  const words = text.replace(BETWEEN_ARGUMENTS, " ").split(" ");
  return words.some((_, index) => followsSecretFlag(words, index));
}

/** Whether a list's element is the argument of a flag such as `--password`. */
export function followsSecretFlag(list: Maybe, step: Step | undefined): boolean {
  if (typeof step !== "number" || step === 0) return false;
  const [flag, argument] = [child(list, step - 1), child(list, step)];
  const isFlag = typeof flag === "string" && /^--[\w.-]{1,78}$/.test(flag) && kindOfName(flag) === "secret";
  return isFlag && typeof argument === "string" && /^(?!--)./.test(argument);
}

/** Like `showsCredential`, for an instance key, in which a bare colon mostly joins names: `api-key:group:ops@example.com`. */
export function keyShowsCredential(key: string): boolean {
  return CREDENTIAL.test(key) || showsCredential(LABELLED.test(key) ? key : key.replace(/\b:\b/g, "/"));
}
