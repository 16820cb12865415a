import fs from "node:fs";
import path from "node:path";
import { Duplex } from "node:stream";
import { Worker } from "node:worker_threads";
import pg from "pg";
import { messageOf } from "@/lib/errors";
import { freeBytes, RESERVE_BYTES } from "../disk";
import { log } from "../log";
import { packageRoot } from "../package-root";
import type { WorkerReply, WorkerRequest } from "./embedded-worker";
import { withErrorsHandled } from "./outage";

/** The PostgreSQL version inside the pinned PGlite, which opens no folder of another. */
export const EMBEDDED_VERSION = 19;

const TERMINATE = 0x58;
const REOPEN_MS = 2000;

export function refuseOtherVersion(folder: string): void {
  const file = path.join(folder, "PG_VERSION");
  const version = fs.existsSync(file) ? Number(fs.readFileSync(file, "utf8")) : EMBEDDED_VERSION;
  if (version > EMBEDDED_VERSION)
    throw new Error(`The data in ${folder} was written by a newer Docket. Upgrade Docket to open it.`);
  if (version < EMBEDDED_VERSION) {
    throw new Error(
      `The data in ${folder} is in the format of PostgreSQL ${version}, and this Docket holds ${EMBEDDED_VERSION}. ` +
        "Run `docket backup` with the release that wrote it, then `docket restore` with this one into a new folder.",
    );
  }
}

/** PGlite in a worker thread, behind a pool whose one connection speaks the PostgreSQL protocol to it. */
export class Engine {
  readonly pool = withErrorsHandled(
    new pg.Pool({
      max: 1,
      idleTimeoutMillis: 0,
      user: "postgres",
      database: "postgres",
      ssl: false,
      options: "",
      stream: () => this.connect(),
    }),
  );

  private worker: Worker | undefined;
  private current = { id: 0, socket: undefined as Duplex | undefined };
  private isClosed = false;
  private reopening: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  private constructor(private readonly folder: string) {}

  static async open(folder: string): Promise<Engine> {
    refuseOtherVersion(folder);
    const engine = new Engine(folder);
    await engine.start().catch((cause: unknown) => {
      throw new Error(
        `Cannot open the embedded database in ${folder}: ${messageOf(freeBytes(path.dirname(folder)) < RESERVE_BYTES ? "the disk is full." : cause)}`,
        { cause },
      );
    });
    return engine;
  }

  async close(): Promise<void> {
    await this.stopReopening();
    await this.pool.end();
    const { worker } = this;
    this.send({ type: "close" });
    if (worker) await new Promise((resolve) => worker.once("exit", resolve));
  }

  /** Stops at once, with no further write. */
  async kill(): Promise<void> {
    await this.stopReopening();
    await this.worker?.terminate();
  }

  private async stopReopening(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.reopening;
  }

  private send(request: WorkerRequest): void {
    this.worker?.postMessage(request);
  }

  private async start(): Promise<void> {
    const worker = new Worker(path.join(packageRoot, "dist/database-worker.js"), { workerData: this.folder });
    await new Promise((resolve, reject) => {
      worker.once("message", resolve).once("error", reject);
      worker.once("exit", () => reject(this.reasonForStop()));
    });
    this.worker = worker
      .on("message", ({ id, data }: WorkerReply) => id === this.current.id && this.current.socket?.push(data))
      .on("error", (err) => log.error({ err }, "the embedded database failed"))
      .on("exit", () => {
        this.worker = undefined;
        this.current.socket?.destroy(this.reasonForStop());
        if (!this.isClosed) log.error({ err: this.reasonForStop() }, "the embedded database stopped");
        this.reopenLater();
      });
  }

  /** PostgreSQL stops itself when it cannot write its log, as on a full disk, and recovers from the log when it starts. */
  private reopenLater(): void {
    if (this.isClosed) return;
    this.timer = setTimeout(() => {
      this.reopening = this.start().then(
        () => log.info("the embedded database has recovered"),
        (err: unknown) => {
          log.error({ err }, "the embedded database cannot be reopened yet");
          this.reopenLater();
        },
      );
    }, REOPEN_MS);
  }

  private reasonForStop(): Error {
    const code = fs.existsSync(this.folder) && freeBytes(this.folder) < RESERVE_BYTES ? "ENOSPC" : "ECONNRESET";
    return Object.assign(new Error(code === "ENOSPC" ? "The disk is full." : "It is not running."), { code });
  }

  private connect(): Duplex {
    const id = this.current.id + 1;
    // The pool reconnects after a failed query, and the new connection must not inherit its transaction or statements.
    this.send({ type: "reset" });
    const socket: Duplex = new Duplex({
      read() {},
      writev: (chunks, done) => {
        const data = Buffer.concat(chunks.map(({ chunk }) => chunk as Buffer));
        if (data[0] === TERMINATE) socket.destroy();
        else if (!this.worker) socket.destroy(this.reasonForStop());
        else this.send({ type: "data", id, data });
        done();
      },
    });
    this.current = { id, socket };
    const ignore = (): void => {};
    const connect = (): void => process.nextTick(() => socket.emit("connect"));
    return Object.assign(socket, { connect, setNoDelay: ignore, setKeepAlive: ignore, ref: ignore, unref: ignore });
  }
}
