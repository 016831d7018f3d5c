// The surest exact and association rules that conclude an attribute
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (:FcaAttribute {lattice: l.id, name: $attribute})<-[:CONCLUDES]-(r:FcaRule)
WHERE r.kind <> 'basis'
WITH r ORDER BY r.confidence DESC, r.support DESC, size(r.premise), r.premise, r.conclusion, r.kind
LIMIT toInteger($limit)
MATCH (r)-[:RULE_OF]->(c:FcaConcept)
RETURN r.kind AS kind, r.premise AS premise, r.conclusion AS conclusion,
       r.support AS support, r.confidence AS confidence, r.lift AS lift, c.key AS key
