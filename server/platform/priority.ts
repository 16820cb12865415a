import { setImmediate, setTimeout } from "node:timers/promises";
import pLimit from "p-limit";

const LONGEST_WAIT_MS = 100;
/** A request is several steps, such as finding its caller and then saving. Nothing may slip in between them. */
const NEXT_STEP_MS = 2;
const QUIET = { afterMs: 20, longestWaitMs: 500 };

/** Lets interactive requests go first: the embedded database has one connection, and the server one thread. */
export class Priority {
  private active = 0;
  private activeUntil = 0;
  private readonly oneBatch = pLimit(1);
  private urgentWork = 0;
  private urgentUntil = 0;

  async interactive<Result>(work: () => Promise<Result>): Promise<Result> {
    this.active++;
    try {
      return await work();
    } finally {
      this.active--;
      this.activeUntil = performance.now() + NEXT_STEP_MS;
    }
  }

  /** Long work that someone is waiting for, which goes before background work. */
  async urgent<Result>(work: () => Promise<Result>): Promise<Result> {
    this.urgentWork++;
    try {
      return await work();
    } finally {
      this.urgentWork--;
      this.urgentUntil = performance.now() + QUIET.afterMs;
    }
  }

  /** Background work calls this between its batches, to give way to urgent work too. */
  async whenQuiet(): Promise<void> {
    const deadline = performance.now() + QUIET.longestWaitMs;
    const isBusy = (): boolean => this.urgentWork > 0 || performance.now() < this.urgentUntil;
    while (isBusy() && performance.now() < deadline) await setTimeout(10);
    await this.giveWay();
  }

  /** Long work calls this between its batches. The wait is bounded, so that work never starves. */
  async giveWay(): Promise<void> {
    await setImmediate();
    const deadline = performance.now() + LONGEST_WAIT_MS;
    const isBusy = (): boolean => this.active > 0 || performance.now() < this.activeUntil;
    while (isBusy() && performance.now() < deadline) await setTimeout(1);
  }

  /** Batches wait here and not for the connection, so an interactive request waits for one at most. */
  inTurn<Result>(batch: () => Promise<Result>): Promise<Result> {
    return this.oneBatch(() => this.giveWay().then(batch));
  }
}
