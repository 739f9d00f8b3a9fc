-- AlterTable
ALTER TABLE "Token" ADD COLUMN     "firstRunId" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "isOther" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "wholeAgent" TEXT;

-- CreateIndex
CREATE INDEX "Run_project_wholeAgent_listedAt_idx" ON "Run"("project", "wholeAgent", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_isOther_listedAt_idx" ON "Run"("project", "isOther", "listedAt");
