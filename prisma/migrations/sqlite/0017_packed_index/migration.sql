-- reindex

ALTER TABLE "Run" DROP COLUMN "summary";
ALTER TABLE "Run" DROP COLUMN "counted";
ALTER TABLE "Run" ADD COLUMN "summary" BLOB;
ALTER TABLE "Run" ADD COLUMN "counted" BLOB;

-- CreateTable
CREATE TABLE "QueuedDocument" (
    "runKey" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "words" TEXT NOT NULL,

    PRIMARY KEY ("runKey", "number"),
    CONSTRAINT "QueuedDocument_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- WITHOUT ROWID, which Prisma's schema cannot express, stores each key once. The reindex fills the columns left out.
CREATE TABLE "new_Step" (
    "runKey" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "parentId" TEXT,
    "startAt" INTEGER,
    "endAt" INTEGER,
    "amendedAt" INTEGER,
    "usageBelow" BOOLEAN NOT NULL,
    "usage" TEXT,
    "usageWithin" BOOLEAN NOT NULL DEFAULT false,
    "isBoundary" BOOLEAN NOT NULL DEFAULT false,
    "isDuplicate" BOOLEAN NOT NULL DEFAULT false,
    "model" TEXT,
    "calls" TEXT,
    "shape" TEXT,

    PRIMARY KEY ("runKey", "id"),
    CONSTRAINT "Step_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
) WITHOUT ROWID;
INSERT INTO "new_Step" ("runKey", "id", "parentId", "startAt", "endAt", "amendedAt", "usageBelow")
SELECT "runKey", "id", "parentId", "startAt", "endAt", "amendedAt", "usageBelow" FROM "Step" ORDER BY "runKey", "id";
DROP TABLE "Step";
ALTER TABLE "new_Step" RENAME TO "Step";

CREATE TABLE "new_Label" (
    "runKey" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    PRIMARY KEY ("runKey", "kind", "value"),
    CONSTRAINT "Label_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
) WITHOUT ROWID;
INSERT INTO "new_Label" SELECT "runKey", "project", "kind", "value" FROM "Label" ORDER BY "runKey", "kind", "value";
DROP TABLE "Label";
ALTER TABLE "new_Label" RENAME TO "Label";
CREATE INDEX "Label_project_kind_value_runKey_idx" ON "Label"("project", "kind", "value", "runKey");
