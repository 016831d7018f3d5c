UNWIND $links AS link
MATCH (o) WHERE elementId(o) = link[0] AND o.lattice = $lattice
MATCH (o)-[r:STANDS_FOR {fca_linked: true}]->(n) WHERE elementId(n) = link[1]
DELETE r
