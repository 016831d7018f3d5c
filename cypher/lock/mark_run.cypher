// While the lock has $flow_runs, even none, its holder is a run, whose death belongs in the history.
MATCH (k:FcaLock {dataset: $dataset})
SET k.flow_runs = $flow_runs
