import fs from "node:fs";
import { expect, test } from "@playwright/test";
import { runDocket, serveDocket } from "../server/testing/processes";
import { admin, freshServer } from "./fixtures";

test("a server keeps to loopback and to its folder, and what it acknowledged outlasts kill -9", async () => {
  const first = await freshServer({ DOCKET_ADMIN_EMAIL: admin.email, DOCKET_ADMIN_PASSWORD: admin.password });
  const env = { DOCKET_DATA_DIR: first.folder, PORT: "0" };
  let next;
  try {
    expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(first.output.stdout).not.toContain("/setup/");
    expect(fs.statSync(first.folder).mode & 0o077).toBe(0);

    const second = await runDocket(["serve"], env);
    expect(second.code).toBe(1);
    expect(second.stderr).toContain(`Another Docket server is using the data folder ${first.folder}.`);
    expect(second.stderr).toContain(`It is at ${first.url}.`);
    const onFile = await runDocket(["serve"], { ...env, DOCKET_DATA_DIR: `${first.folder}/server.json` });
    expect(onFile.stderr).toContain("server.json is a file.");

    expect((await runDocket(["agent", "create", "--name", "Survivor"], env)).code).toBe(0);
    first.child.kill("SIGKILL");
    await expect.poll(() => first.child.signalCode).toBe("SIGKILL");
    next = await serveDocket(env);
    expect((await runDocket(["agent", "list"], env)).stdout).toContain("Survivor");
    expect((await next.stop()).code).toBe(0);
  } finally {
    await next?.stop();
    await first.stop();
  }
});
