// 5 A concept's objects
// The concept's caption counts them all, and Table says how many are left out.
// Put a dataset's name and a concept's key in quotes. With null: the last dataset, and its best concept.
{% import "parts/favourites" as shared %}
WITH {{ dataset }} AS dataset, null AS key
{{ shared.lattice() }}
{{ shared.concept() }}
WITH l, c, COLLECT {
  MATCH (a:FcaAttribute {lattice: c.lattice}) USING INDEX SEEK a:FcaAttribute(lattice, name)
  WHERE a.name IN coalesce(c.shortest_generator, [])
  RETURN a ORDER BY COUNT { (a)<-[:HAS]-() }, a.name
} AS wanted
WITH l, c, wanted, head(wanted) AS rarest
WITH l, c, wanted, CASE WHEN rarest IS NULL
  THEN COLLECT { MATCH (o:FcaObject {lattice: c.lattice}) USING INDEX SEEK o:FcaObject(lattice) RETURN o LIMIT 4 }
  ELSE COLLECT { MATCH (rarest)<-[:HAS]-(o) WHERE all(a IN wanted WHERE EXISTS { (o)-[:HAS]->(a) }) RETURN o LIMIT 4 }
END AS objects
RETURN {{ shared.unless_no_dataset() }}
       {{ shared.unless_no_concept() }}
       ELSE toString(size(objects)) + ' of its ' + toString(c.support) + ' objects are drawn, and '
            + toString(c.support - size(objects)) + ' left out. For all: fca query extent DATASET -p key=' + c.key
       END AS note,
       c AS concept, wanted[..2] AS attributes, objects
