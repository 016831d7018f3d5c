// The upper covers of the concepts in a range of keys; with a $set, those within it.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (c:FcaConcept {lattice: l.id}) USING INDEX SEEK c:FcaConcept(lattice, key) WHERE $start <= c.key < $end
WITH c, CASE WHEN $set IS NULL THEN [(c)-[:SUBCONCEPT_OF]->(upper) | upper.key]
             ELSE [(c)-[:CONSTRAINED_SUBCONCEPT_OF {set: $set}]->(upper) | upper.key] END AS uppers
WITH c.key AS lower, uppers ORDER BY lower
// As one record, since the driver spends more on each record than on its values.
RETURN collect(lower) AS lowers, collect(uppers) AS uppers
