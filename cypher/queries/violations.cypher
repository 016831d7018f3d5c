// How many concepts violate each formula: of them all, or with a $key, of that one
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
CALL (id) {
  MATCH (c:FcaConcept {lattice: id, key: $key}) RETURN c
  UNION ALL
  WITH id AS lattice WHERE $key IS NULL
  MATCH (c:FcaConcept {lattice: lattice}) RETURN c
}
WITH tests, c.intent AS intent, c.shortest_generator AS generator
WITH [test IN tests WHERE all(side IN test.sides WHERE side.is_left = (
    any(m IN intent WHERE m IN side.attributes)
    OR any(rows IN side.holders WHERE none(row IN rows WHERE all(m IN generator WHERE m IN row)))
    OR any(row IN side.rows WHERE all(m IN generator WHERE m IN row))
    OR any(row IN side.shunned WHERE none(m IN intent WHERE m IN row))
  )) | test.formula] AS violated
WITH violated, count(*) AS concepts
WITH collect({violated: violated, concepts: concepts}) AS groups
UNWIND $clauses AS clause
WITH DISTINCT clause.formula AS formula, groups
WITH formula, [group IN groups WHERE formula IN group.violated] AS groups
RETURN formula,
       reduce(total = 0, group IN groups | total + group.concepts) AS violating,
       reduce(total = 0, group IN groups |
         total + CASE WHEN all(other IN group.violated WHERE other = formula) THEN group.concepts ELSE 0 END
       ) AS violating_only_this
