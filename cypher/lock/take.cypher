// Takes a free lock, or the one whose token is $dead. The first write makes rivals take turns.
MERGE (k:FcaLock {dataset: $dataset})
SET k.dataset = $dataset
WITH k WHERE k.token IS NULL OR k.token IN [$holder.token, $dead]
SET k += $holder, k.since = datetime.realtime(), k.beat = datetime.realtime().epochMillis
RETURN k.token AS token
