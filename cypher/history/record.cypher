// The token of the entry makes a repeated attempt harmless. A run that was killed ended when it was last heard of.
MATCH (k:FcaLock {dataset: $dataset, token: $token})
OPTIONAL MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
WITH k, l, $properties.outcome = 'killed' AS was_killed
WHERE (l IS NOT NULL OR was_killed) AND NOT EXISTS { (:FcaRun {dataset: $dataset, token: $entry}) }
CALL () {
  MATCH (earlier:FcaRun {dataset: $dataset})
  RETURN coalesce(max(earlier.number), 0) + 1 AS number
}
CREATE (run:FcaRun {
  dataset: $dataset, token: $entry, number: number, started_at: k.since,
  finished_at: CASE WHEN was_killed THEN datetime({epochMillis: k.beat}) ELSE datetime.realtime() END,
  lattice_id: l.id, lattice_serial: l.serial, objects: l.object_count, concepts: l.concept_count
})
SET run += $properties
WITH run
UNWIND $changes AS change
CREATE (run)-[:FOUND]->(found:FcaChange)
SET found = change
