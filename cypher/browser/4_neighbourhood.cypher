// 4 A concept's neighbourhood
// Put a dataset's name and a concept's key in quotes. With null: the last dataset, and its best concept.
{% import "parts/favourites" as shared %}
WITH {{ dataset }} AS dataset, null AS key
{{ shared.lattice() }}
{{ shared.concept() }}
RETURN {{ shared.unless_no_dataset() }}
       {{ shared.unless_no_concept() }}
       ELSE 'Neighbours: ' + toString(COUNT { (c)-[:SUBCONCEPT_OF]->() }) + ' above and '
            + toString(COUNT { (c)<-[:SUBCONCEPT_OF]-() }) + ' below. The largest are drawn: up to 2 above, and 3 below.' END AS note,
       c AS concept,
       COLLECT { MATCH (c)-[:SUBCONCEPT_OF]->(n) RETURN n ORDER BY n.support DESC, n.key LIMIT 2 } AS above,
       COLLECT { MATCH (c)<-[:SUBCONCEPT_OF]-(n) RETURN n ORDER BY n.support DESC, n.key LIMIT 3 } AS below
