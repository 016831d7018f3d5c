"""Every Cypher statement, one to a file, and the style for Neo4j Browser."""
