import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { commenter } from "../support/commenter.ts";
import { startGitHub } from "../support/github.ts";
import { freshBundles, sharedFolder, succeed } from "../support/process.ts";
import { HOST, startProxy } from "../support/proxy.ts";
import { inLab } from "./lab.ts";

// These run with loopback as the only network, since a client that goes past the proxy looks its host up.
const run = commenter(freshBundles());
const folder = sharedFolder();
const [KEY, CERT] = ["key.pem", "cert.pem"].map((name) => join(folder, name));

beforeAll(() => {
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`;
  return succeed(inLab("node24", "bin", "openssl"), [...request.split(" "), "-keyout", KEY, "-out", CERT]);
});

describe.each([
  ["node20", "action"],
  ["node20", "cli"],
  ["node24", "action"],
  ["node24", "cli"],
])("on %s, the %s", (version, entry) => {
  async function through(variables, { scheme = "https", answer = undefined } = {}) {
    const github = await startGitHub({ enterprise: true });
    const tls = scheme === "https" ? { key: readFileSync(KEY), cert: readFileSync(CERT) } : undefined;
    const proxy = await startProxy(github, { tls, answer });
    const env = {
      GITHUB_API_URL: `${scheme}://${HOST}/api/v3`,
      NODE_EXTRA_CA_CERTS: CERT,
      PLANSIFT_GITHUB_TIMEOUT: "12",
      ...variables(proxy, github),
    };
    const { code, log, warnings } = await run(github, { entry, node: inLab(version, "bin", "node"), env });
    expect(code).toBe(1);
    return { log, warnings, comments: github.comments.length, tunnel: proxy.tunnels[0] };
  }

  test.each([
    ["https_proxy", "https", 443],
    ["HTTPS_PROXY", "https", 443],
    ["http_proxy", "http", 80],
    ["HTTP_PROXY", "http", 80],
  ])("comments through %s", async (name, scheme, port) => {
    const result = await through(({ url }) => ({ [name]: url, no_proxy: "other.invalid" }), { scheme });
    expect(result).toMatchObject({ warnings: "", comments: 1, tunnel: { to: `${HOST}:${port}` } });
  });

  test("gives the proxy its password, and keeps it out of the log", async () => {
    const { log, tunnel } = await through(({ address }) => ({ https_proxy: `http://runner:pass%40word@${address}` }));
    expect(tunnel.authorization).toBe(`Basic ${btoa("runner:pass@word")}`);
    expect(log).not.toMatch(/pass(%40|@)word/);
  });

  test.each([
    ["no_proxy", HOST],
    ["NO_PROXY", "other.invalid, .invalid"],
  ])("goes past the proxy with %s=%s", async (name, hosts) => {
    const result = await through(({ url }) => ({ https_proxy: url, [name]: hosts }));
    expect(result).toMatchObject({ tunnel: undefined, warnings: expect.stringMatching(/could not be reached/) });
  });

  test("refuses a certificate of an unknown authority, and names the fix", async () => {
    const result = await through(({ url }) => ({ https_proxy: url, NODE_EXTRA_CA_CERTS: undefined }));
    expect(result).toMatchObject({ comments: 0, warnings: expect.stringMatching(/NODE_EXTRA_CA_CERTS/) });
  });

  test.each([
    ["is silent", () => undefined],
    ["hangs up", (socket) => socket.end()],
    ["refuses", (socket) => socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")],
  ])("ends with its verdict if the proxy %s", { timeout: 30_000 }, async (_, answer) => {
    const result = await through(({ url }) => ({ https_proxy: url, PLANSIFT_GITHUB_TIMEOUT: "3" }), { answer });
    expect(result).toMatchObject({ tunnel: { to: `${HOST}:443` }, warnings: expect.stringMatching(/not posted/) });
  });
});
