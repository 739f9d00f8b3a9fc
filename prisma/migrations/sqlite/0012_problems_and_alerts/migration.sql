-- reindex

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "errorClass" TEXT;
ALTER TABLE "Run" ADD COLUMN "failedStep" TEXT;
ALTER TABLE "Run" ADD COLUMN "problem" TEXT;

-- CreateTable
CREATE TABLE "Problem" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "agent" TEXT,
    "step" TEXT,
    "errorClass" TEXT,
    "runs" INTEGER NOT NULL,
    "users" INTEGER NOT NULL,
    "firstAt" TEXT NOT NULL,
    "lastAt" TEXT NOT NULL,
    "seenAt" REAL NOT NULL,

    PRIMARY KEY ("project", "id")
);

-- CreateTable
CREATE TABLE "ProblemState" (
    "project" TEXT NOT NULL,
    "problem" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "at" REAL NOT NULL,

    PRIMARY KEY ("project", "problem")
);

-- CreateTable
CREATE TABLE "ProblemDay" (
    "project" TEXT NOT NULL,
    "problem" TEXT NOT NULL,
    "day" INTEGER NOT NULL,
    "runs" INTEGER NOT NULL,
    "quarters" TEXT NOT NULL,

    PRIMARY KEY ("project", "problem", "day")
);

-- CreateTable
CREATE TABLE "ProblemValue" (
    "project" TEXT NOT NULL,
    "problem" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "runs" INTEGER NOT NULL,

    PRIMARY KEY ("project", "problem", "kind", "value")
);

-- CreateTable
CREATE TABLE "Occurrence" (
    "runKey" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "project" TEXT NOT NULL,
    "problem" TEXT NOT NULL,
    "listedAt" TEXT NOT NULL,
    "seenAt" REAL NOT NULL,
    "variant" TEXT,
    "release" TEXT,
    "user" TEXT
);

-- CreateTable
CREATE TABLE "Alert" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "project" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "when" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "level" TEXT NOT NULL,
    "limit" REAL,
    "viewId" TEXT,
    "timeZone" TEXT,
    "secret" TEXT NOT NULL,
    "createdAt" REAL NOT NULL,
    "memory" TEXT,
    "quietUntil" REAL NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "AlertCheck" (
    "runKey" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "dueAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "AlertNotice" (
    "alertId" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "runKey" INTEGER,
    "detail" TEXT NOT NULL,
    "createdAt" REAL NOT NULL,
    "deliveryId" TEXT,

    PRIMARY KEY ("alertId", "subject"),
    CONSTRAINT "AlertNotice_alertId_fkey" FOREIGN KEY ("alertId") REFERENCES "Alert" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "AlertDelivery" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "alertId" TEXT NOT NULL,
    "isTest" BOOLEAN NOT NULL,
    "notices" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "status" INTEGER,
    "error" TEXT,
    "createdAt" REAL NOT NULL,
    "dueAt" REAL,
    CONSTRAINT "AlertDelivery_alertId_fkey" FOREIGN KEY ("alertId") REFERENCES "Alert" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "ProblemDay_project_day_idx" ON "ProblemDay"("project", "day");

-- CreateIndex
CREATE INDEX "Occurrence_project_problem_variant_listedAt_idx" ON "Occurrence"("project", "problem", "variant", "listedAt");

-- CreateIndex
CREATE INDEX "AlertDelivery_dueAt_idx" ON "AlertDelivery"("dueAt");

-- CreateIndex
CREATE INDEX "ProblemValue_project_problem_kind_runs_idx" ON "ProblemValue"("project", "problem", "kind", "runs");

-- CreateIndex
CREATE INDEX "Occurrence_project_problem_listedAt_idx" ON "Occurrence"("project", "problem", "listedAt");

-- CreateIndex
CREATE INDEX "Occurrence_project_problem_seenAt_idx" ON "Occurrence"("project", "problem", "seenAt");

-- CreateIndex
CREATE INDEX "Alert_project_idx" ON "Alert"("project");

-- CreateIndex
CREATE INDEX "AlertCheck_dueAt_idx" ON "AlertCheck"("dueAt");

-- CreateIndex
CREATE INDEX "AlertNotice_deliveryId_alertId_idx" ON "AlertNotice"("deliveryId", "alertId");

-- CreateIndex
CREATE INDEX "AlertNotice_runKey_idx" ON "AlertNotice"("runKey");

-- CreateIndex
CREATE INDEX "AlertDelivery_alertId_createdAt_idx" ON "AlertDelivery"("alertId", "createdAt");

-- CreateIndex
CREATE INDEX "AlertDelivery_createdAt_idx" ON "AlertDelivery"("createdAt");

-- CreateIndex
CREATE INDEX "Run_project_problem_listedAt_idx" ON "Run"("project", "problem", "listedAt");
