-- reindex

-- AlterTable
ALTER TABLE "Site" ADD COLUMN     "publicKey" TEXT,
ADD COLUMN     "threadSecret" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "isStale" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "FormerKey" (
    "id" TEXT NOT NULL,
    "publicKey" TEXT NOT NULL,
    "endorsement" BYTEA NOT NULL,

    CONSTRAINT "FormerKey_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ThreadAlias" (
    "hash" TEXT NOT NULL,
    "thread" TEXT NOT NULL,

    CONSTRAINT "ThreadAlias_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "input" TEXT,
    "state" TEXT,
    "done" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "total" DOUBLE PRECISION,
    "holder" TEXT,
    "dueAt" DOUBLE PRECISION,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "createdAt" DOUBLE PRECISION NOT NULL,
    "endedAt" DOUBLE PRECISION,

    CONSTRAINT "Job_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Job_kind_dueAt_idx" ON "Job"("kind", "dueAt");

-- CreateIndex
CREATE INDEX "Job_endedAt_idx" ON "Job"("endedAt");

-- Run keys have 64 bits.
ALTER SEQUENCE "Run_key_seq" AS BIGINT;
ALTER TABLE "Run" ALTER COLUMN "key" TYPE BIGINT;
ALTER TABLE "Part" ALTER COLUMN "runKey" TYPE BIGINT;
ALTER TABLE "Chunk" ALTER COLUMN "runKey" TYPE BIGINT;
ALTER TABLE "FileBlock" ALTER COLUMN "runKey" TYPE BIGINT;
ALTER TABLE "Purge" ALTER COLUMN "runKey" TYPE BIGINT;
ALTER TABLE "Step" ALTER COLUMN "runKey" TYPE BIGINT;
ALTER TABLE "Label" ALTER COLUMN "runKey" TYPE BIGINT;
