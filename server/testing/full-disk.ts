import { randomUUID } from "node:crypto";

/** Has the database refuse the next insert into a table as it does on a full disk. `undo` says whether it did. */
export async function refuseNextInsert({ pool }, table) {
  const name = `refuse_${randomUUID().slice(0, 8)}`;
  // A sequence moves on even when its transaction is undone.
  await pool.query(`
    CREATE SEQUENCE ${name}_count;
    CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF nextval('${name}_count') = 1 THEN RAISE disk_full; END IF;
      RETURN NEW;
    END $$;
    CREATE TRIGGER ${name} BEFORE INSERT ON ${table} FOR EACH ROW EXECUTE FUNCTION ${name}()`);
  return async function undo() {
    const { rows } = await pool.query(`SELECT is_called FROM ${name}_count`);
    await pool.query(`DROP FUNCTION ${name} CASCADE; DROP SEQUENCE ${name}_count`);
    return rows[0].is_called;
  };
}
