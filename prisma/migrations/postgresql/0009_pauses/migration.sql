-- DropIndex
DROP INDEX "Run_thread_idx";

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "paused" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "resumes" BOOLEAN;

-- CreateIndex
CREATE INDEX "Run_thread_project_listedAt_idx" ON "Run"("thread", "project", "listedAt");
