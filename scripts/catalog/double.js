// What each provider needs in order to plan without its cloud: made-up settings, and a server on loopback.
import { once } from "node:events";
import { createServer } from "node:http";

const NOBODY = "00000000-0000-0000-0000-000000000000";
const part = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const TOKEN = `${part({ alg: "none" })}.${part({ oid: NOBODY, tid: NOBODY, appid: NOBODY })}.`;

/** It hands out a made-up token and refuses everything else, also as the proxy for every other host. */
export async function startDouble() {
  const server = createServer((request, response) => {
    if (!request.url.startsWith("/token")) return response.writeHead(400).end();
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ access_token: TOKEN, token_type: "Bearer", expires_in: "86400" }));
  });
  server.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 400 Bad Request\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

export function settingsFor(name, url) {
  const config = {
    aws: {
      region: "us-east-1",
      access_key: "none",
      secret_key: "none",
      max_retries: 1,
      skip_credentials_validation: true,
      skip_metadata_api_check: "true",
      skip_requesting_account_id: true,
    },
    azurerm: {
      subscription_id: NOBODY,
      tenant_id: NOBODY,
      use_cli: false,
      use_msi: true,
      msi_endpoint: `${url}/token`,
      resource_provider_registrations: "none",
    },
    google: { access_token: "none", project: "made-up", region: "made-up1", zone: "made-up1-a" },
    kubernetes: { host: url },
  };
  const env = { HTTP_PROXY: url, HTTPS_PROXY: url, AWS_ENDPOINT_URL: url, AWS_EC2_METADATA_DISABLED: "true" };
  return { config: config[name] ?? {}, env: { ...env, ARM_PROVIDER_ENHANCED_VALIDATION: "false" } };
}
