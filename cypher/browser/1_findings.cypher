// 1 The findings
// It draws two, from the rank given as first. Table lists them all.
// Put a name in quotes for the dataset. With null, it is the one published last.
{% import "parts/favourites" as shared %}
WITH {{ dataset }} AS dataset, 1 AS first
{{ shared.lattice() }}
OPTIONAL MATCH (f:FcaFinding {lattice: l.id}) USING INDEX SEEK f:FcaFinding(lattice)
RETURN f.rank AS rank,
       {{ shared.unless_no_dataset() }}
       WHEN f IS NULL THEN 'No findings. ' + coalesce(l.finding_remarks[0], 'fca run publishes them.')
       ELSE f.text END AS note,
       f.key AS key,
       COLLECT { MATCH p = (f)-[:PREMISE_OF|CONCLUDES]-() WHERE first <= f.rank < first + 2 RETURN p } AS drawn
ORDER BY rank
