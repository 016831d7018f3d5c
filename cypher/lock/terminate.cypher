// A machine that went silent leaves its transactions open, with their locks.
SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.fca = $connection
TERMINATE TRANSACTIONS id YIELD message
RETURN message
