// Why a concept has its BECR: its base, extremal and equivalent attributes, and its generators
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (c:FcaConcept {lattice: l.id, key: $key})
WITH l, c, c.intent AS intent
// The rows of the context, cut down to places in the intent. Equal rows count once.
CALL (l, intent) {
  UNWIND range(0, size(intent) - 1) AS m
  MATCH (:FcaAttribute {lattice: l.id, name: intent[m]})<-[:HAS]-(o:FcaObject)
  WITH o, collect(m) AS row
  RETURN collect(DISTINCT row) AS rows, count(*) AS objects
}
WITH c, intent, range(0, size(intent) - 1) AS places,
     rows + CASE WHEN objects < l.object_count THEN [[]] ELSE [] END AS rows
// For each attribute, those that imply it, itself included.
WITH c, intent, places, rows, [m IN places | [row IN rows WHERE NOT m IN row]] AS lacking
WITH c, intent, places, lacking, [m IN places | [y IN places WHERE none(row IN lacking[m] WHERE y IN row)]] AS implying
WITH c, intent, places, lacking, implying, [m IN places | [y IN implying[m] WHERE m IN implying[y]]] AS equals
// A row that lacks m lacks all that imply m, so its size tells whether it has the rest.
WITH c, intent,
     [m IN places WHERE size(equals[m]) = 1
                    AND any(row IN lacking[m] WHERE size(row) + size(implying[m]) = size(intent)) | intent[m]] AS base,
     [m IN places WHERE any(row IN lacking[m] WHERE size(row) + size(equals[m]) = size(intent)) | intent[m]] AS extremal,
     [m IN places WHERE size(intent) > 1 AND all(y IN places WHERE m IN implying[y]) | intent[m]] AS spanning
RETURN c.key AS key, intent, c.support AS support, c.becr AS becr, c.becr_alpha AS becr_alpha, c.becr_beta AS becr_beta,
       base, extremal, CASE WHEN size(spanning) > 1 THEN spanning ELSE [] END AS equivalent,
       CASE WHEN base = [] THEN spanning ELSE base END AS counted_in_alpha,
       c.generators AS generators, c.generator_count AS generator_count
