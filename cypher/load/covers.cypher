// Each concept is looked up once; $lower and $upper are positions in $keys.
UNWIND $keys AS key
MATCH (c:FcaConcept {lattice: $lattice, key: key}) USING INDEX c:FcaConcept(lattice, key)
WITH collect(c) AS concepts
UNWIND range(0, size($lower) - 1) AS i
WITH concepts[$lower[i]] AS lower, concepts[$upper[i]] AS upper
CREATE (lower)-[:SUBCONCEPT_OF]->(upper)
