// Covers of the lattice, or within a $set. Each concept is looked up once; $lower and $upper are positions in $keys.
UNWIND $keys AS key
MATCH (c:FcaConcept {lattice: $lattice, key: key}) USING INDEX SEEK c:FcaConcept(lattice, key)
WITH collect(c) AS concepts
UNWIND range(0, size($lower) - 1) AS i
WITH concepts[$lower[i]] AS lower, concepts[$upper[i]] AS upper
WHERE size(concepts) = size($keys)
CREATE (lower)-[:{{ "CONSTRAINED_SUBCONCEPT_OF {set: $set}" if in_set else "SUBCONCEPT_OF" }}]->(upper)
