import { getProxyUrl } from "@actions/http-client/lib/proxy";

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

/** One request and the whole of its reply, through the proxy that the environment names for the address. */
export async function exchange(url: string, init: RequestInit): Promise<Reply> {
  const proxy = getProxyUrl(new URL(url));
  if (!proxy) return readWhole(await fetch(url, init));

  // Node's own fetch ignores the proxy variables.
  const undici = await import("undici");
  const dispatcher = new undici.ProxyAgent(proxy.href);
  try {
    return await readWhole(await undici.fetch(url, { ...init, dispatcher }));
  } finally {
    // A tunnel that the proxy never answers outlives its request, and would keep the process alive.
    await dispatcher.destroy();
  }
}

/** Octokit takes a body that breaks off, or a login page, for a success: an empty list of comments, say. */
async function readWhole(response: Pick<Response, "ok" | "status" | "headers" | "text">): Promise<Reply> {
  const { ok, status, headers } = response;
  const text = await response.text();
  if (ok && status !== 204) JSON.parse(text);
  return { status, headers: new Headers([...headers]), text };
}
