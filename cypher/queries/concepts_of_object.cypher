// Every concept that an object belongs to
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (o:FcaObject {lattice: l.id, name: $object})
CALL (l, o) {
  MATCH (o)-[:INTRODUCED_IN]->(own:FcaConcept)
  MATCH (own)-[:SUBCONCEPT_OF*0..]->(concept:FcaConcept)
  WITH DISTINCT concept
  RETURN concept
  UNION ALL
  // The object's own concept was pruned, so every concept is tested.
  WITH [(o)-[:HAS]->(a:FcaAttribute) | a.name] AS row WHERE NOT EXISTS { (o)-[:INTRODUCED_IN]->() }
  MATCH (concept:FcaConcept {lattice: l.id})
  WHERE all(m IN concept.shortest_generator WHERE m IN row)
  RETURN concept
}
RETURN concept, l.kind AS lattice_kind
ORDER BY concept.support DESC, concept.key
