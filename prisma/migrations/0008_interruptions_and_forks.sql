-- AlterTable
ALTER TABLE "trials" ADD COLUMN     "interrupted" BOOLEAN NOT NULL DEFAULT false;

UPDATE "trials" SET "interrupted" = true
WHERE "state" = 'error' AND "session_id" IS NOT NULL AND "checks_json" LIKE '%"message":"The trial did not finish.%';

-- An interrupted trial adds nothing to the latency, and being stopped is not a scenario's problem.
UPDATE "batch_scenarios" s SET "latency_ms" = s."latency_ms" - cut."latency_ms"
FROM (SELECT "batch_id", "scenario", sum("latency_ms") AS "latency_ms" FROM "trials" WHERE "interrupted" GROUP BY 1, 2) cut
WHERE s."batch_id" = cut."batch_id" AND s."name" = cut."scenario" AND cut."latency_ms" > 0;

UPDATE "batches" b SET "latency_ms" = b."latency_ms" - cut."latency_ms"
FROM (SELECT "batch_id", sum("latency_ms") AS "latency_ms" FROM "trials" WHERE "interrupted" GROUP BY 1) cut
WHERE b."id" = cut."batch_id" AND cut."latency_ms" > 0;

UPDATE "batch_scenarios" SET "problem_json" = NULL WHERE "problem_json" LIKE '%"message":"The trial did not finish.%';

-- A fork begins when it is made.
UPDATE "sessions" SET "started_at" = "stored_at", "ended_at" = greatest("ended_at", "stored_at") WHERE "fork_at" > 0;
