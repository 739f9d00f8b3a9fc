-- reindex

-- AlterTable
ALTER TABLE "Site" ADD COLUMN "publicKey" TEXT;
ALTER TABLE "Site" ADD COLUMN "threadSecret" TEXT;

-- CreateTable
CREATE TABLE "FormerKey" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "publicKey" TEXT NOT NULL,
    "endorsement" BLOB NOT NULL
);

-- CreateTable
CREATE TABLE "ThreadAlias" (
    "hash" TEXT NOT NULL PRIMARY KEY,
    "thread" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "input" TEXT,
    "state" TEXT,
    "done" REAL NOT NULL DEFAULT 0,
    "total" REAL,
    "holder" TEXT,
    "dueAt" REAL,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "createdAt" REAL NOT NULL,
    "endedAt" REAL
);

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "isStale" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "Job_kind_dueAt_idx" ON "Job"("kind", "dueAt");

-- CreateIndex
CREATE INDEX "Job_endedAt_idx" ON "Job"("endedAt");
