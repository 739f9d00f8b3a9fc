-- AlterTable
ALTER TABLE "Part" ADD COLUMN "digest" BLOB;
