// 6 A constrained hierarchy
// Put the names of a dataset and of a constraint set in quotes. With null: the last dataset with a set, and its first.
{% import "parts/favourites" as shared %}
WITH {{ dataset }} AS dataset, {{ set_name }} AS set_name
OPTIONAL CALL (dataset, set_name) {
  MATCH (d:FcaDataset)-[:CURRENT]->(l:FcaLattice) WHERE dataset IS NULL OR d.name = dataset
  OPTIONAL MATCH (s:FcaConstraintSet {lattice: l.id}) USING INDEX SEEK s:FcaConstraintSet(lattice)
  WHERE set_name IS NULL OR s.name = set_name
  RETURN l, s ORDER BY s IS NULL, l.published_at DESC, s.name LIMIT 1
}
OPTIONAL MATCH (s)<-[:SATISFIES]-(c:FcaConcept)
WITH l, s, c ORDER BY c.support DESC, c.key LIMIT 5
RETURN {{ shared.unless_no_dataset() }}
       WHEN s IS NULL THEN 'No such set. Add one with: fca constraints add DATASET FILE. Sets: ' + {{ shared.listed("COLLECT { MATCH (n:FcaConstraintSet {lattice: l.id}) USING INDEX SEEK n:FcaConstraintSet(lattice) RETURN n.name }") }}
       WHEN c IS NULL THEN 'No concept satisfies ' + s.name
       ELSE 'Among the largest of the ' + toString(s.concept_count) + ' concepts that satisfy ' + s.name END AS note,
       c AS concept,
       COLLECT { MATCH p = (c)-[:CONSTRAINED_SUBCONCEPT_OF {set: s.name}]->() RETURN p } AS covers
