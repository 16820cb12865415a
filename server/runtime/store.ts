import type { ChainReceipt, DurableContext } from "./sdk";

export interface Entry {
  type: string;
  key: string;
  /** JSON text. */
  body: string;
}

/** An erased receipt has no body. */
export type StoredReceipt = Omit<ChainReceipt, "body"> & { body: string | null };

/** One run's stream, under a lease. */
export interface RunStore {
  /** The next page of receipts after `seq`. Empty at the end. */
  read(seq: number): Promise<StoredReceipt[]>;
  /** Stores all of the entries and returns them, or stores none and returns null if the head has moved. */
  append(entries: Entry[], expectedHead: string | null): Promise<StoredReceipt[] | null>;
}

/** This worker cannot go on, though another may: it lost its lease or its store, or it is stopping. */
export class Interrupted extends Error {}

export type Output = Omit<Entry, "key">;
export type Performed = { outputs: Output[] } | { error: string };

/** What a runner needs to perform one action of a run that another process drives. */
export interface RemoteCall extends Omit<DurableContext, "claimId" | "claimOwnerId"> {
  actionId: string;
  kind: string;
  /** The action's view is folded from this many receipts. */
  viewCount: number;
  targetGroup: string | null;
}

/** `lost`: its runner died and it may not be repeated. `waiting`: no runner can take it, for this reason. */
export type RemoteResult = Performed | { lost: true } | { waiting: string };
