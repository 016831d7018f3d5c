// No row means that another run has taken over. After one, none can until this transaction ends.
MATCH (k:FcaLock {dataset: $dataset})
SET k.dataset = $dataset
WITH k WHERE k.token = $token
SET k.beat = datetime.realtime().epochMillis
RETURN k.token AS token
