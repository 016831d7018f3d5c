// The surest rules: of one $kind (exact, association or basis), or if that is null of all
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (r:FcaRule {lattice: l.id})
WHERE r.kind = coalesce($kind, r.kind)
WITH r ORDER BY r.confidence DESC, r.support DESC, size(r.premise), r.premise, r.conclusion, r.kind
LIMIT toInteger($limit)
MATCH (r)-[:RULE_OF]->(c:FcaConcept)
RETURN r.kind AS kind, r.premise AS premise, r.conclusion AS conclusion,
       r.support AS support, r.confidence AS confidence, r.lift AS lift, c.key AS key
