// The concept of the attributes that two concepts share
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (one:FcaConcept {lattice: l.id, key: $key})
MATCH (other:FcaConcept {lattice: l.id, key: $other})
WITH l, [m IN one.intent WHERE m IN other.intent] AS wanted
WITH l, wanted, CASE WHEN wanted = [] THEN l.object_count ELSE COUNT {
  UNWIND wanted AS name
  MATCH (:FcaAttribute {lattice: l.id, name: name})<-[:HAS]-(o:FcaObject)
  WITH o, count(*) AS held WHERE held = size(wanted)
  RETURN o
} END AS support
OPTIONAL MATCH (concept:FcaConcept {lattice: l.id, support: support})
WHERE all(m IN wanted WHERE m IN concept.intent)
RETURN concept, support, concept IS NULL AS pruned
