-- reindex

-- AlterTable
ALTER TABLE "Run" DROP COLUMN "summary",
ADD COLUMN     "summary" BYTEA,
DROP COLUMN "counted",
ADD COLUMN     "counted" BYTEA;

-- CreateTable
CREATE TABLE "QueuedDocument" (
    "runKey" BIGINT NOT NULL,
    "number" INTEGER NOT NULL,
    "words" TEXT NOT NULL,

    CONSTRAINT "QueuedDocument_pkey" PRIMARY KEY ("runKey","number")
);

-- AddForeignKey
ALTER TABLE "QueuedDocument" ADD CONSTRAINT "QueuedDocument_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- A step's usage and shape have new forms.
ALTER TABLE "Step" DROP COLUMN "usage", ADD COLUMN "usage" TEXT, DROP COLUMN "shape", ADD COLUMN "shape" TEXT;
