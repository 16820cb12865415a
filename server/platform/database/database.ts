import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Settings } from "../settings";
import { openEmbedded } from "./embedded";
import { PrismaClient, type Prisma } from "./generated/client";
import { migrate } from "./migrate";
import { openPostgres } from "./postgres";
import { statementNamer } from "./statement-names";

/** A client or a transaction. Inside a transaction use only its own: the embedded database has one connection. */
export type Db = Prisma.TransactionClient;

/** The whole database at one moment, inside a transaction. */
export interface Snapshot {
  client: pg.PoolClient;
  close(): Promise<void>;
}

export interface Connection {
  pool: pg.Pool;
  /** Holds up no other work. */
  snapshot(): Promise<Snapshot>;
  close(): Promise<void>;
}

export interface Database extends Connection {
  db: Db;
  transaction<Result>(work: (db: Db) => Promise<Result>): Promise<Result>;
}

/** Opens the database as it is, without migrating it. */
export function connect({ databaseUrl, dataDir }: Settings, onLost: (error: Error) => void): Promise<Connection> {
  return databaseUrl ? openPostgres(databaseUrl) : openEmbedded(dataDir, onLost);
}

/** Prisma's calls inside a transaction that the caller has begun by hand. */
export function clientOver(client: pg.PoolClient): Db {
  return new PrismaClient({
    adapter: new PrismaPg(Object.assign(new pg.Pool(), { query: client.query.bind(client) })),
  });
}

export async function openDatabase(settings: Settings, onLost: (error: Error) => void): Promise<Database> {
  const connection = await connect(settings, onLost);
  const { pool } = connection;
  try {
    await migrate(pool);
  } catch (error) {
    await connection.close();
    throw error;
  }
  // A pooler in front of a PostgreSQL server may not keep named statements.
  const options = settings.databaseUrl ? {} : { statementNameGenerator: statementNamer() };
  const db = new PrismaClient({ adapter: new PrismaPg(pool, options) });
  return {
    ...connection,
    db,
    transaction: (work) => db.$transaction(work, { maxWait: 60_000, timeout: 60_000 }),
    async close() {
      await db.$disconnect();
      await connection.close();
    },
  };
}

/** Makes transactions that name the same thing take turns, from here until they end. */
export async function takeTurns(db: Db, name: string): Promise<void> {
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}
