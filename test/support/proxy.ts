import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { TLSSocket } from "node:tls";
import { onTestFinished } from "vitest";

/** A name that only the proxy knows. */
export const HOST = "github.invalid";

/**
 * A proxy on loopback that ends every tunnel at the GitHub double, whatever host is asked for.
 * With `tls`, a key and a certificate, it speaks TLS in the tunnel. `answer` replaces all that it does.
 */
export async function startProxy(github, { tls = undefined, answer = undefined } = {}) {
  const tunnels = [];
  const sockets = [];
  const server = createServer().on("connect", ({ url, headers }, socket) => {
    tunnels.push({ to: url, authorization: headers["proxy-authorization"] });
    sockets.push(socket.on("error", () => undefined));
    if (answer) return answer(socket);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const near = tls ? new TLSSocket(socket, { isServer: true, ...tls }) : socket;
    const far = connect(new URL(github.url).port, "127.0.0.1");
    for (const end of [near, far]) sockets.push(end.on("error", () => undefined));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const address = `127.0.0.1:${server.address().port}`;
  return { address, url: `http://${address}`, tunnels };
}
