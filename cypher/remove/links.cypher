// Our own relationships of some nodes.
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n[$owner_key] = $owner AND $label IN labels(n)
MATCH (n)-[r:SUBCONCEPT_OF|CONSTRAINED_SUBCONCEPT_OF|HAS|INTRODUCED_IN|TOP|SATISFIES|RULE_OF|PREMISE_OF|CONCLUDES]-(other)
WHERE other:FcaConcept|FcaObject|FcaAttribute|FcaLattice|FcaConstraintSet|FcaRule
DELETE r
