SHOW TRANSACTIONS YIELD transactionId, startTime, currentQuery, database
WHERE database <> 'system' AND NOT coalesce(currentQuery, '') STARTS WITH 'SHOW TRANSACTIONS'
RETURN transactionId AS id, datetime(startTime).epochMillis AS started
