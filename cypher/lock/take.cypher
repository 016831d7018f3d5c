MATCH (k:FcaLock {dataset: $dataset})
SET k = $holder, k.dataset = $dataset, k.since = datetime.realtime(), k.beat = datetime.realtime().epochMillis
