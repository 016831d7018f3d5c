// Each node is checked again, since Neo4j gives the id of a deleted node to a new one.
UNWIND $links AS link
MATCH (o) WHERE elementId(o) = link[0] AND o.lattice = $lattice
MATCH (n) WHERE elementId(n) = link[1] AND n[$property] = link[2] AND $label IN labels(n)
MERGE (o)-[:STANDS_FOR {fca_linked: true}]->(n)
