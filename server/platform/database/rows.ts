// Reading and writing many rows in one statement, which is several times faster than Prisma's own calls.
import type { Db } from "./database";
import { Prisma } from "./generated/client";

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const fieldOf = (column: string): string => column.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());

/** Gives raw rows the field names of the Prisma schema. */
export function withFieldNames<Row>(rows: object[]): Row[] {
  const fields = Object.keys(rows[0] ?? {}).map(fieldOf);
  return rows.map((row) => Object.fromEntries(Object.values(row).map((value, n) => [fields[n], value])) as Row);
}

export interface StreamKey {
  stream: number;
  key: string;
}

/**
 * Runs `lookup` once for each pair, which it sees as `wanted.stream` and `wanted.key`.
 * With a LIMIT in it, it keeps to its index even while the table's statistics trail a large import.
 */
export async function findEach<Row>(db: Db, wanted: StreamKey[], lookup: Prisma.Sql): Promise<Row[]> {
  if (wanted.length === 0) return [];
  return withFieldNames(
    await db.$queryRaw`SELECT found.* FROM json_to_recordset(${JSON.stringify(wanted)}::json)
      AS wanted(stream int, key text, at float8), LATERAL (${lookup}) found`,
  );
}

export interface Table<Row> {
  name: string;
  key: (keyof Row & string)[];
  /** The SQL type of each field. */
  types: Record<keyof Row, string>;
}

function arrayElement(value: unknown): string {
  if (typeof value !== "string") return value instanceof Date ? value.toISOString() : String(value ?? null);
  return `"${value.includes('"') || value.includes("\\") ? value.replace(/["\\]/g, "\\$&") : value}"`;
}

const arrayOf = (values: unknown[], type: string): Prisma.Sql =>
  Prisma.sql`${`{${values.map(arrayElement).join()}}`}::text::${Prisma.raw(type)}[]`;

/** The columns of a table, and a query that gives these rows in them. */
export function selectFrom<Row>({ types }: Table<Row>, rows: Row[]): { columns: string[]; select: Prisma.Sql } {
  const fields = Object.keys(types) as (keyof Row & string)[];
  // One array for each column is far less for the database to parse than an object for each row.
  const arrays = fields.map((field) => {
    const values = rows.map((row) => row[field]);
    return Prisma.sql`unnest(${arrayOf(values, types[field])}) AS ${Prisma.raw(columnOf(field))}`;
  });
  return { columns: fields.map(columnOf), select: Prisma.sql`SELECT ${Prisma.join(arrays)}` };
}

async function insertRows<Row>(db: Db, table: Table<Row>, rows: Row[], then = ""): Promise<void> {
  if (rows.length === 0) return;
  const { columns, select } = selectFrom(table, rows);
  await db.$executeRaw`INSERT INTO ${Prisma.raw(`${table.name} (${columns.join()})`)} ${select} ${Prisma.raw(then)}`;
}

/** Inserts the rows that are new and replaces the others. A plain insert is the cheaper one. */
export async function saveRows<Row>(db: Db, table: Table<Row>, rows: Row[], stored: Set<unknown>): Promise<void> {
  const updates = Object.keys(table.types).map((field) => `${columnOf(field)} = excluded.${columnOf(field)}`);
  const replace = `ON CONFLICT (${table.key.map(columnOf).join()}) DO UPDATE SET ${updates.join()}`;
  await insertRows(
    db,
    table,
    rows.filter((row) => !stored.has(row)),
  );
  await insertRows(
    db,
    table,
    rows.filter((row) => stored.has(row)),
    replace,
  );
}

/** Sets the table's fields in rows that are there. Naming the first key's values keeps the planner to its index. */
export async function updateRows<Row>(db: Db, table: Table<Row>, rows: Row[]): Promise<void> {
  const { columns, select } = selectFrom(table, rows);
  const first: keyof Row = table.key[0]!;
  const keys = table.key.map(columnOf);
  const changes = columns.filter((column) => !keys.includes(column)).map((column) => `${column} = fresh.${column}`);
  await db.$executeRaw`
    UPDATE ${Prisma.raw(table.name)} stored SET ${Prisma.raw(changes.join())} FROM (${select}) fresh
    WHERE ${Prisma.raw(keys.map((key) => `stored.${key} = fresh.${key}`).join(" AND "))}
      AND stored.${Prisma.raw(keys[0]!)} = ANY(${arrayOf([...new Set(rows.map((row) => row[first]))], table.types[first])})`;
}
