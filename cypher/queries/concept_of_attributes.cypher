// The concept of the objects that have all the given attributes
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
WITH l, $attributes AS wanted
WITH l, wanted, CASE WHEN wanted = [] THEN l.object_count ELSE COUNT {
  UNWIND wanted AS name
  MATCH (:FcaAttribute {lattice: l.id, name: name})<-[:HAS]-(o:FcaObject)
  WITH o, count(*) AS held WHERE held = size(wanted)
  RETURN o
} END AS support
OPTIONAL MATCH (concept:FcaConcept {lattice: l.id, support: support})
WHERE all(m IN wanted WHERE m IN concept.intent)
RETURN concept, support, concept IS NULL AS pruned
