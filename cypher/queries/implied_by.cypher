// The surest exact and association rules whose premise is among the given attributes
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
UNWIND $attributes AS name
MATCH (:FcaAttribute {lattice: l.id, name: name})-[:PREMISE_OF]->(r:FcaRule)
WHERE r.premise[0] = name AND r.kind <> 'basis' AND all(m IN r.premise WHERE m IN $attributes)
  AND any(m IN r.conclusion WHERE NOT m IN $attributes)
WITH DISTINCT r
WITH r ORDER BY r.confidence DESC, r.support DESC, size(r.premise), r.premise, r.conclusion, r.kind
LIMIT toInteger($limit)
MATCH (r)-[:RULE_OF]->(c:FcaConcept)
RETURN r.kind AS kind, r.premise AS premise, r.conclusion AS conclusion,
       r.support AS support, r.confidence AS confidence, r.lift AS lift, c.key AS key
