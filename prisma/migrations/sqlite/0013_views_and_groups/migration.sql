-- DropIndex
DROP INDEX "Run_listedAt_idx";

-- CreateTable
CREATE TABLE "SavedView" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "project" TEXT NOT NULL,
    "authorId" TEXT,
    "name" TEXT NOT NULL,
    "shared" BOOLEAN NOT NULL,
    "level" TEXT NOT NULL,
    "filter" TEXT NOT NULL,
    "layout" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "SavedView_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "SavedView_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "RunGroup" (
    "project" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "cost" REAL NOT NULL,
    "withCost" INTEGER NOT NULL,
    "unpriced" INTEGER NOT NULL,
    "firstAt" TEXT NOT NULL,
    "lastAt" TEXT NOT NULL,

    PRIMARY KEY ("project", "kind", "value")
);

-- CreateTable
CREATE TABLE "GroupedRun" (
    "runKey" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "listedAt" TEXT NOT NULL,
    "failed" BOOLEAN NOT NULL,
    "cost" REAL,
    "unpriced" BOOLEAN NOT NULL,

    PRIMARY KEY ("runKey", "kind", "value")
);

-- CreateIndex
CREATE INDEX "SavedView_project_idx" ON "SavedView"("project");

-- CreateIndex
CREATE INDEX "RunGroup_project_kind_lastAt_idx" ON "RunGroup"("project", "kind", "lastAt");

-- CreateIndex
CREATE INDEX "RunGroup_project_kind_runs_lastAt_idx" ON "RunGroup"("project", "kind", "runs", "lastAt");

-- CreateIndex
CREATE INDEX "RunGroup_project_kind_failed_lastAt_idx" ON "RunGroup"("project", "kind", "failed", "lastAt");

-- CreateIndex
CREATE INDEX "RunGroup_project_kind_cost_lastAt_idx" ON "RunGroup"("project", "kind", "cost", "lastAt");

-- CreateIndex
CREATE INDEX "GroupedRun_project_kind_value_listedAt_idx" ON "GroupedRun"("project", "kind", "value", "listedAt");
