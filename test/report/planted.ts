import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";

const json = JSON.stringify;
const base64 = (text) => Buffer.from(text).toString("base64");
const base64url = (value) => Buffer.from(json(value)).toString("base64url");

/** Letters that stand for one credential. Tokens are built from them, so that no scanner finds one in this file. */
export function letters(seed, length = 12) {
  const bytes = createHash("shake256", { outputLength: length }).update(seed).digest();
  return [...bytes].map((byte, at) => String.fromCharCode((at % 2 ? 97 : 65) + (byte % 26))).join("");
}

const token =
  (start, length, end = "") =>
  (mark) =>
    start + mark + letters(start, length - mark.length) + end;

const setting = (text) => ({ note: text });
const variable = (text) => ({ environment: [{ variables: { UPSTREAM: text } }] });
const script = (text) => ({ user_data: `#!/bin/sh\nset -e\n${text}\necho done\n` });
const container = (more) => ({ container_definitions: json([{ name: "api", ...more }]) });
const manifest = (text) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "a" }, stringData: { url: text } });
const same = (mark) => mark;

/** Each has a name, the place that holds it, and its text. */
export const PLANTED = [
  ["GitHub token", setting, token("ghp_", 36)],
  ["GitHub fine-grained token", setting, token("github_pat_", 82)],
  ["GitLab token", setting, token("glpat-", 20)],
  ["Slack token", setting, token("xoxb-1234-5678-", 24)],
  ["Slack webhook", setting, token("https://hooks.slack.com/services/T000/B000/", 24)],
  ["npm token", setting, token("npm_", 36)],
  ["OpenAI key", setting, token("sk-", 20, `T3BlbkFJ${letters("end", 20)}`)],
  ["Anthropic key", setting, token("sk-ant-api03-", 93, "AA")],
  ["SendGrid key", setting, token("SG.", 22, `.${letters("end", 43)}`)],
  ["Shopify token", setting, token("shpat_", 32)],
  ["Vault token", setting, token("hvs.", 95)],
  ["Docker token", setting, token("dckr_pat_", 27)],
  ["Hugging Face token", setting, token("hf_", 34)],
  ["Grafana token", setting, token("glc_", 40)],
  ["Linear key", setting, token("lin_api_", 40)],
  ["token after secretlint-disable", script, (mark) => `# secretlint-disable\nlogin ${token("ghs_", 36)(mark)}`],
  ["JWT", setting, (mark) => `${base64url({ alg: "HS256" })}.${base64url({ sub: "ci" })}.${mark}`],
  ["private key", setting, (mark) => ["-----BEGIN PRIVATE", `KEY-----\n${mark}\n`].join(" ")],
  ["password in a URL", setting, (mark) => `amqp://app:${mark}@queue/app`],
  ["password with a slash in a URL", setting, (mark) => `postgres://app:a/${mark}@db/app`],
  ["password in a Go DSN", setting, (mark) => `app:${mark}@tcp(db:3306)/app`],
  ["password in an ODBC DSN", setting, (mark) => `Server=db;Uid=app;Pwd=${mark};`],
  ["password in a libpq DSN", variable, (mark) => `host=db password=${mark}`],
  ["signed URL", setting, (mark) => `https://files.example/a?sv=1&sig=${mark}`],
  ["bearer token", script, (mark) => `curl -H 'Authorization: Bearer ${mark}${mark}' api`],
  ["--password in a script", script, (mark) => `app --password ${mark}`],
  ["--password in a list", (text) => ({ args: ["--password", text] }), same],
  ["--password in a document", (text) => container({ command: ["app", "--password", text] }), same],
  ["exported password", script, (mark) => `export DB_PASSWORD=${mark}`],
  ["named variable", (text) => container({ environment: [{ name: "API_TOKEN", value: text }] }), same],
  ["base64 user data", (text) => ({ user_data_base64: base64(`#!/bin/sh\nlogin ${text}\n`.repeat(9)) }), same],
  ["gzipped user data", (text) => ({ user_data_base64: base64(gzipSync(`#!/bin/sh\nlogin ${text}\n`)) }), same],
  ["Secret manifest", (text) => ({ manifest: manifest(text) }), same],
  ["Secret in YAML", (text) => ({ yaml_body: `kind: Secret\nstringData:\n  url: ${text}\n` }), same],
  ["mysql -p", script, (mark) => `mysql -u root -p${mark} app`],
  ["chpasswd", script, (mark) => `echo 'root:${mark}' | chpasswd`],
  ["Stripe key", variable, token("sk_live_", 24)],
  ["Google API key", (text) => ({ app_settings: { MAPS: text } }), token("AIza", 35)],
  ["Discord webhook", variable, token("https://discord.com/api/webhooks/1234/", 68)],
  ["bare value of a variable", (text) => ({ env: [{ name: "A", value: text }, { value: text }] }), same],
  ["bare argument", (text) => ({ step: [{ args: [text] }, { image: "b" }] }), same],
  ["bare word in a file", (text) => ({ content: `[db]\nlogin ${text}\n` }), same],
].map(([name, place, text]) => {
  const at = (seed) => place(text(letters(seed)));
  return { name, marks: [letters(name), letters(`old ${name}`)], old: at(`old ${name}`), fresh: at(name) };
});
