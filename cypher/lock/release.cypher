MATCH (k:FcaLock {dataset: $dataset})
SET k.dataset = $dataset
WITH k WHERE k.token = $token
DELETE k
