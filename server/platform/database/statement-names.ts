// Planning takes half of the embedded database's time on a small statement. One that has a name is planned once.

const MOST = { statements: 500, characters: 4096 };

interface Statement {
  sql: string;
  args: unknown[];
}

const sizeOf = (value: unknown): number =>
  Array.isArray(value)
    ? value.reduce((sum: number, each) => sum + sizeOf(each), 0)
    : Math.max(8, (value as { length?: number } | null)?.length ?? 0);

/**
 * Names the statements that are worth keeping. A batch is planned afresh, since a plan made for a small table could be
 * slow for each of its rows. So is a search, whose best plan depends on its words.
 */
export function statementNamer(): (statement: Statement) => string {
  const names = new Map<string, string>();
  return ({ sql, args }) => {
    if (sizeOf(args) > MOST.characters || sql.length > MOST.characters || sql.includes("@>")) return "";
    if (!names.has(sql) && names.size < MOST.statements) names.set(sql, `s${names.size}`);
    return names.get(sql) ?? "";
  };
}
