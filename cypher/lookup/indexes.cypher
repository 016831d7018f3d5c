SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'fca_' RETURN name, state
