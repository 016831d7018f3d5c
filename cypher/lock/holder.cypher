MATCH (k:FcaLock {dataset: $dataset})
RETURN k {.*, silence: datetime.realtime().epochMillis - k.beat} AS holder
