// Preloaded into a server. It ends the writer's thread in the middle of a transaction, once the file DIE_IF exists.
import { existsSync, rmSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import Database from "libsql";

if (!isMainThread) {
  const { prepare } = Database.prototype;
  Database.prototype.prepare = function (sql) {
    const statement = prepare.call(this, sql);
    if (!sql.startsWith('INSERT INTO "Chunk"')) return statement;
    const { run } = statement;
    statement.run = (values) => {
      const result = run.call(statement, values);
      if (existsSync(process.env.DIE_IF)) {
        rmSync(process.env.DIE_IF);
        process.exit(1);
      }
      return result;
    };
    return statement;
  };
}
