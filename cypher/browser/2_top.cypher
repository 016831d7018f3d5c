// 2 The top of the lattice
// Put a name in quotes for the dataset. With null, it is the one published last.
{% import "parts/favourites" as shared %}
WITH {{ dataset }} AS dataset
{{ shared.lattice() }}
OPTIONAL CALL (l) {
  MATCH (c:FcaConcept {lattice: l.id}) USING INDEX SEEK c:FcaConcept(lattice, support)
  WHERE c.support IS NOT NULL
  RETURN c ORDER BY c.lattice DESC, c.support DESC, c.key LIMIT 6
}
RETURN {{ shared.unless_no_dataset() }}
       WHEN c IS NULL THEN 'This lattice has no concept.'
       ELSE 'Among the largest of ' + toString(l.concept_count) + ' concepts' END AS note,
       c AS concept
