CALL db.awaitIndex($name, 600)
