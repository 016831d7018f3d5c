// The best concepts that pass some filters and satisfy some formulas
// $filters may hold min_support, min_size, max_size, having, lacking, and trivial (true to include those).
// $clauses lists maps such as {left: ['airbag'], right: ['sedan', 'hatchback']}, as docs/graph.md explains.
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
WITH l.id AS id
// Negated attributes and objects are tested against rows, which are fetched once.
WITH id, [clause IN $clauses | {formula: clause.formula, sides: [side IN [
  {is_left: true, plain: coalesce(clause.left, []), negated: coalesce(clause.left_not, [])},
  {is_left: false, plain: coalesce(clause.right, []), negated: coalesce(clause.right_not, [])}
] | CASE WHEN clause.on_objects THEN side {.is_left, attributes: [], holders: [],
  rows: [name IN side.plain | COLLECT { MATCH (:FcaObject {lattice: id, name: name})-[:HAS]->(a) RETURN a.name }],
  shunned: [name IN side.negated | COLLECT { MATCH (:FcaObject {lattice: id, name: name})-[:HAS]->(a) RETURN a.name }]
} ELSE side {.is_left, attributes: side.plain, rows: [], shunned: [],
  holders: [name IN side.negated | COLLECT {
    MATCH (:FcaAttribute {lattice: id, name: name})<-[:HAS]-(o) RETURN DISTINCT [(o)-[:HAS]->(a) | a.name]
  }]
} END]}] AS tests
CALL (id, tests) {
  MATCH (c:FcaConcept {lattice: id})
  WHERE c.becr IS NOT NULL
  WITH c, c.intent AS intent, c.shortest_generator AS generator
  WHERE c.support - coalesce($filters.min_support, 0) >= 0
    AND (NOT c.trivial OR $filters.trivial)
    AND coalesce($filters.min_size, 0) <= size(intent) <= coalesce($filters.max_size, size(intent))
    AND all(m IN coalesce($filters.having, []) WHERE m IN intent)
    AND none(m IN coalesce($filters.lacking, []) WHERE m IN intent)
    AND none(test IN tests WHERE all(side IN test.sides WHERE side.is_left = (
    any(m IN intent WHERE m IN side.attributes)
    OR any(rows IN side.holders WHERE none(row IN rows WHERE all(m IN generator WHERE m IN row)))
    OR any(row IN side.rows WHERE all(m IN generator WHERE m IN row))
    OR any(row IN side.shunned WHERE none(m IN intent WHERE m IN row))
  )))
  // Ordering by the lattice too lets the index give the order, so few concepts are read.
  RETURN c ORDER BY c.lattice DESC, c.becr DESC, c.support DESC, c.key LIMIT toInteger($limit)
}
RETURN c AS concept
