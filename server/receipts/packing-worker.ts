import { parentPort } from "node:worker_threads";
import { pack } from "./packing";

export interface PackedBodies {
  bytes: Uint8Array;
  lengths: number[];
}

parentPort!.on("message", (texts: string[]) => {
  const bodies = texts.map(pack);
  const reply: PackedBodies = { bytes: Buffer.concat(bodies), lengths: bodies.map(({ length }) => length) };
  parentPort!.postMessage(reply);
});
