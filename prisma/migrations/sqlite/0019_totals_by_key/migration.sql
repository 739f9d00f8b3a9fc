-- WITHOUT ROWID keeps a period's rows together, and they are read by the thousand.
CREATE TABLE "new_Total" (
    "project" TEXT NOT NULL,
    "quarters" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "start" INTEGER NOT NULL,
    "value" TEXT NOT NULL,
    "figures" TEXT NOT NULL,

    PRIMARY KEY ("project", "quarters", "kind", "start", "value"),
    CONSTRAINT "Total_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE
) WITHOUT ROWID;
INSERT INTO "new_Total" SELECT "project", "quarters", "kind", "start", "value", "figures" FROM "Total" ORDER BY 1, 2, 3, 4, 5;
DROP TABLE "Total";
ALTER TABLE "new_Total" RENAME TO "Total";
