import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { scratchFolder } from "./folders";
import { writeProject } from "./projects";

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"];

export const gitIn = (cwd, ...args) =>
  execFileSync("git", [...identity, ...args], { cwd, env, stdio: "pipe", encoding: "utf8" }).trim();

/** A person's clone of a repository on disk. */
function cloneOf(bare) {
  const folder = scratchFolder();
  gitIn(folder, "clone", bare, ".");
  const git = (...args) => gitIn(folder, ...args);
  const commit = (files, message = "Edit by hand") => {
    writeProject(files, folder);
    git("add", "-A");
    git("commit", "-m", message);
    git("push", "origin", "HEAD");
  };
  return { folder, git, commit };
}

/** Git's own HTTP server on loopback, behind a token. `afterPush` runs before the pusher hears the answer. */
export async function startGitRemote(files = { "README.md": "Skills\n" }) {
  const root = scratchFolder();
  const bare = `${root}/skills.git`;
  gitIn(root, "init", "--bare", "--initial-branch=trunk", bare);
  const clone = cloneOf(bare);
  clone.git("checkout", "-B", "trunk");
  clone.commit(files);

  const remote = { ...clone, bare, token: "a-token-for-the-test-remote", afterPush: undefined };
  const server = http.createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${remote.token}`)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const { pathname, search } = new URL(request.url, "http://localhost");
    const backend = spawn("git", ["http-backend"], {
      env: {
        ...env,
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        REMOTE_USER: "docket",
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
        GIT_PROTOCOL: request.headers["git-protocol"],
      },
    });
    request.pipe(backend.stdin);
    const output = await buffer(backend.stdout);
    if (pathname.endsWith("/git-receive-pack")) await remote.afterPush?.();
    const end = output.indexOf("\r\n\r\n");
    const headers = Object.fromEntries(
      String(output.subarray(0, end))
        .split("\r\n")
        .map((line) => line.split(": ")),
    );
    response.writeHead(parseInt(headers.Status ?? "200"), headers).end(output.subarray(end + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return Object.assign(remote, {
    url: `http://127.0.0.1:${server.address().port}/skills.git`,
    close: () => server.close(),
  });
}
