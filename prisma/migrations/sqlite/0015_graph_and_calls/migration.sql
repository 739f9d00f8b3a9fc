-- reindex

DELETE FROM "Total";

-- AlterTable
ALTER TABLE "Step" ADD COLUMN "shape" TEXT;

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Total" (
    "project" TEXT NOT NULL,
    "quarters" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "start" INTEGER NOT NULL,
    "value" TEXT NOT NULL,
    "figures" TEXT NOT NULL,

    PRIMARY KEY ("project", "quarters", "kind", "start", "value"),
    CONSTRAINT "Total_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_Total" ("figures", "kind", "project", "start", "value") SELECT "figures", "kind", "project", "start", "value" FROM "Total";
DROP TABLE "Total";
ALTER TABLE "new_Total" RENAME TO "Total";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
