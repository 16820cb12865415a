// Packing is a quarter of the server thread's work on a batch of receipts, and needs nothing but their text.
import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { packageRoot } from "../platform/package-root";
import { pack } from "./packing";
import type { PackedBodies } from "./packing-worker";

/** Fewer are packed sooner than a thread starts. */
const FEWEST = 200;
const IDLE_MS = 10_000;

const inTurn = pLimit(1);
let idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;

/** A thread that fails is not kept, so the next batch starts another. */
async function packInThread(texts: string[]): Promise<Buffer[]> {
  const worker = idle?.worker ?? new Worker(path.join(packageRoot, "dist/packing-worker.js"));
  clearTimeout(idle?.timer);
  idle = undefined;
  worker.postMessage(texts);
  const [{ bytes, lengths }] = (await once(worker, "message")) as [PackedBodies];
  const retire = (): void => {
    idle = undefined;
    void worker.terminate();
  };
  worker.unref();
  idle = { worker, timer: setTimeout(retire, IDLE_MS).unref() };
  let end = bytes.byteOffset;
  return lengths.map((length) => Buffer.from(bytes.buffer, (end += length) - length, length));
}

/** `pack` for each text. */
export async function packAll(texts: string[]): Promise<Buffer[]> {
  return texts.length < FEWEST ? texts.map(pack) : inTurn(packInThread, texts);
}
