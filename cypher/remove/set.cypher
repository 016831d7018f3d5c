// The members and covers of a named set. Its node stays.
MATCH (c:FcaConcept {lattice: $lattice}) USING INDEX SEEK c:FcaConcept(lattice)
MATCH (c)-[r:SATISFIES|CONSTRAINED_SUBCONCEPT_OF]->(other:FcaConstraintSet|FcaConcept)
WHERE CASE WHEN r:SATISFIES THEN other.name ELSE r.set END = $set
DELETE r
