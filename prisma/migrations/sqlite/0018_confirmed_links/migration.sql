-- AlterTable
ALTER TABLE "ShareLink" ADD COLUMN "noBreakpoints" BOOLEAN NOT NULL DEFAULT false;
