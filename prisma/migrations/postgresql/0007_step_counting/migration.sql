-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "calls" TEXT,
ADD COLUMN     "isBoundary" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "isDuplicate" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "model" TEXT,
ADD COLUMN     "usageWithin" BOOLEAN NOT NULL DEFAULT false;
