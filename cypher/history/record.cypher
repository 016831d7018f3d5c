// The token of the entry makes a repeated attempt harmless.
MATCH (k:FcaLock {dataset: $dataset, token: $token}), (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
WHERE NOT EXISTS { (:FcaRun {dataset: $dataset, token: $entry}) }
CALL () {
  MATCH (earlier:FcaRun {dataset: $dataset})
  RETURN coalesce(max(earlier.number), 0) + 1 AS number
}
CREATE (run:FcaRun {
  dataset: $dataset, token: $entry, number: number, started_at: k.since, finished_at: datetime.realtime(),
  lattice_id: l.id, objects: l.object_count, concepts: l.concept_count
})
SET run += $properties
WITH run
UNWIND $changes AS change
MATCH (c:FcaConcept {lattice: change.lattice, key: change.values.key}) USING INDEX c:FcaConcept(lattice, key)
CREATE (run)-[:FOUND]->(found:FcaChange {intent: c.intent})
SET found += change.values
