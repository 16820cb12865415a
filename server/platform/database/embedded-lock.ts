import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import lockfile from "proper-lockfile";
import { sha256 } from "../crypto";
import { findLocalServer } from "../local-server";

const STALE_MS = 5000;

/**
 * A lock file looks abandoned while its owner is suspended (Ctrl-Z), and a second server would then take it.
 * Linux and Windows have socket names that the kernel holds for exactly as long as their owner lives.
 */
async function holdKernelName(folder: string): Promise<net.Server | undefined> {
  const prefix = ({ linux: "\0", win32: "\\\\?\\pipe\\" } as Partial<Record<NodeJS.Platform, string>>)[
    process.platform
  ];
  if (!prefix) return undefined;
  const server = net
    .createServer((socket) => socket.destroy())
    .listen(`${prefix}docket-${sha256(fs.realpathSync(folder))}`);
  await once(server, "listening");
  return server.unref();
}

/** Two processes on one PGlite folder silently lose rows. Returns a function that releases the lock. */
export async function lockFolder(folder: string, onLost: (error: Error) => void): Promise<() => Promise<void>> {
  let name: net.Server | undefined;
  try {
    name = await holdKernelName(folder);
    const release = await lockfile.lock(folder, {
      lockfilePath: path.join(folder, "database.lock"),
      stale: STALE_MS,
      // Long enough for the lock of a killed server to go stale.
      retries: { retries: (STALE_MS + 2000) / 250, factor: 1, minTimeout: 250 },
      onCompromised: () =>
        onLost(new Error(`The lock on the data folder ${folder} was removed or taken by another process.`)),
    });
    return async () => {
      await release();
      name?.close();
    };
  } catch (cause) {
    name?.close();
    if (!["EADDRINUSE", "ELOCKED"].includes((cause as NodeJS.ErrnoException).code ?? "")) throw cause;
    const url = findLocalServer(folder)?.url;
    throw new Error(
      `Another Docket server is using the data folder ${folder}. ${url ? `It is at ${url}. ` : ""}Stop it, or set DOCKET_DATA_DIR to another folder.`,
      { cause },
    );
  }
}
