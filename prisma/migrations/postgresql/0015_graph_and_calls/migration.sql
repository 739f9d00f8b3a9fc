-- reindex

DELETE FROM "Total";

-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "shape" TEXT;

-- AlterTable
ALTER TABLE "Total" DROP CONSTRAINT "Total_pkey",
DROP COLUMN "hours",
ADD COLUMN     "quarters" INTEGER NOT NULL,
ADD CONSTRAINT "Total_pkey" PRIMARY KEY ("project", "quarters", "kind", "start", "value");
