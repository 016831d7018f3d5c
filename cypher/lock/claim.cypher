// Returns a row if the lock is free, or has one of the $tokens. The first write makes rivals take turns.
MERGE (k:FcaLock {dataset: $dataset})
SET k.dataset = $dataset
WITH k WHERE k.token IS NULL OR k.token IN $tokens
RETURN k.dataset AS dataset
