// The rules whose premise and conclusion together make up a concept's intent
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (:FcaConcept {lattice: l.id, key: $key})<-[:RULE_OF]-(r:FcaRule)
WITH r ORDER BY r.confidence DESC, r.support DESC, size(r.premise), r.premise, r.conclusion, r.kind
MATCH (r)-[:RULE_OF]->(c:FcaConcept)
RETURN r.kind AS kind, r.premise AS premise, r.conclusion AS conclusion,
       r.support AS support, r.confidence AS confidence, r.lift AS lift, c.key AS key
