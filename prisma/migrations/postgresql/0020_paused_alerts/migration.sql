-- AlterTable
ALTER TABLE "Alert" ADD COLUMN     "paused" BOOLEAN NOT NULL DEFAULT false;
