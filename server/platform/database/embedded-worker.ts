import fs from "node:fs";
import { on } from "node:events";
import path from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

export type WorkerRequest = { type: "data"; id: number; data: Uint8Array } | { type: "reset" } | { type: "close" };

export interface WorkerReply {
  id: number;
  data: Uint8Array;
}

interface EmscriptenNodeFs {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
}

function syncPath(target: string): void {
  // Windows cannot open a folder, and needs no sync of one.
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(target, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** PGlite's file system drops every fsync. This one passes them on to the disk. */
class DurableFS extends NodeFS {
  override async init(...args: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun!.push((module) => {
      const { NODEFS } = module as unknown as { NODEFS: EmscriptenNodeFs };
      NODEFS.stream_ops.fsync = ({ nfd, node }) => {
        if (nfd === undefined) syncPath(NODEFS.realPath(node));
        else fs.fsyncSync(nfd);
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}

/** The status of the exception by which PGlite unwinds after an error in a query. */
const ORDINARY_ERROR = 100;

const parameters = [
  "fsync=on",
  "wal_sync_method=fsync",
  "max_wal_size=256MB",
  "default_statistics_target=10",
  "timezone=UTC",
];

function open(folder: string): Promise<PGlite> {
  const startParams = [
    ...PGlite.defaultStartParams.filter((flag) => flag !== "-F"),
    ...parameters.flatMap((value) => ["-c", value]),
  ];
  return PGlite.create({ fs: new DurableFS(folder), startParams });
}

/** Builds a new database beside its place and then moves it in, so that an interrupted first start leaves none. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft, { mode: 0o700 });
  await (await open(draft)).close();
  for (const entry of fs.readdirSync(draft, { recursive: true, encoding: "utf8" })) syncPath(path.join(draft, entry));
  fs.renameSync(draft, folder);
  syncPath(path.dirname(folder));
}

/**
 * PGlite ignores a PANIC, such as a failed write to the log, and goes on serving from memory that no longer matches the
 * disk. This ends the thread instead, as PostgreSQL would end its process.
 */
function stopOnPanic({ Module }: PGlite): void {
  const step = Module._PostgresMainLoopOnce;
  Module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number }).status !== ORDINARY_ERROR) process.exit(1);
      throw error;
    }
  };
}

/** PGlite's plainer call also parses every reply, and keeps what it has parsed. */
async function answer(db: PGlite, request: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  await db.execProtocolRawStream(request, { syncToFs: false, onRawData: (part) => parts.push(part.slice()) });
  return (parts.length === 1 ? parts[0] : new Uint8Array(Buffer.concat(parts))) as Uint8Array<ArrayBuffer>;
}

const port = parentPort!;
const folder = workerData as string;
if (!fs.existsSync(folder)) await create(folder);
const db = await open(folder);
stopOnPanic(db);
port.postMessage("ready");

// One message at a time: PGlite has a single backend.
for await (const [request] of on(port, "message") as AsyncIterable<[WorkerRequest]>) {
  if (request.type === "close") break;
  if (request.type === "reset") {
    await db.exec("ROLLBACK; DEALLOCATE ALL");
    continue;
  }
  const data = await answer(db, request.data);
  if (data.length > 0) port.postMessage({ id: request.id, data } satisfies WorkerReply, [data.buffer]);
}
await db.close();
process.exit(0);
