// The server lists those of all its databases.
SHOW TRANSACTIONS YIELD transactionId, startTime, currentQuery, database, status
WHERE database = $database AND NOT status STARTS WITH 'Terminated'
  AND NOT coalesce(currentQuery, '') CONTAINS 'SHOW TRANSACTIONS'
RETURN transactionId AS id, datetime(startTime).epochMillis AS started
