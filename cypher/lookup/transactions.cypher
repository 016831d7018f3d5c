SHOW TRANSACTIONS YIELD transactionId, startTime, currentQuery, database, status
WHERE database <> 'system' AND NOT status STARTS WITH 'Terminated'
  AND NOT coalesce(currentQuery, '') STARTS WITH 'SHOW TRANSACTIONS'
RETURN transactionId AS id, datetime(startTime).epochMillis AS started
