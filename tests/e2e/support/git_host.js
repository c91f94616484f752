// A repository served over HTTP on loopback, by git's own http-backend.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/**
 * A test may set `credentials` ("USER:PASSWORD"), `down`, `silent`, and `stallAfter`, the bytes of
 * a reply after which the rest waits for `release()`. `fetches` counts the times that git came.
 */
export async function startGitHost(repo) {
  const host = { fetches: 0, stalled: [] };
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://host");
    if (url.pathname.endsWith("/info/refs")) host.fetches++;
    if (host.silent) return;
    if (host.down) return response.writeHead(503).end();
    const expected = host.credentials && `Basic ${btoa(host.credentials)}`;
    if (expected && request.headers.authorization !== expected)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    const backend = spawn("git", ["http-backend"], {
      stdio: ["pipe", "pipe", "ignore"],
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: repo.path,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: request.headers["git-protocol"],
        PATH_INFO: url.pathname.replace("/project.git", "/.git"),
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      },
    });
    request.pipe(backend.stdin).on("error", () => {});
    const reply = await buffer(backend.stdout);
    const end = reply.indexOf("\r\n\r\n");
    const head = reply.toString("latin1", 0, end);
    const body = reply.subarray(end + 4);
    response.writeHead(Number(head.match(/^Status: (\d+)/m)?.[1] ?? 200), {
      "content-type": head.match(/^Content-Type: (\S+)/m)?.[1] ?? "text/plain",
    });
    const cut = host.stallAfter ?? Infinity;
    if (body.length <= cut) return response.end(body);
    response.write(body.subarray(0, cut));
    host.stalled.push(() => response.end(body.subarray(cut)));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  server.on("connection", (socket) => socket.unref());
  host.url = `http://127.0.0.1:${server.address().port}/project.git`;
  host.release = () => {
    host.stallAfter = undefined;
    for (const finish of host.stalled.splice(0)) finish();
  };
  return host;
}
