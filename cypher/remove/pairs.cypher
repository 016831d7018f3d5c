// Relationships of one type between nodes that stay; with a $set, only those within it.
{% set first, second = labels.BY_LABEL[start].identity[0], labels.BY_LABEL[end].identity[0] %}
UNWIND range(0, size($starts) - 1) AS i
MATCH (a:{{ start }} {lattice: $lattice, {{ first }}: $starts[i]}) USING INDEX SEEK a:{{ start }}(lattice, {{ first }})
MATCH (a)-[r:{{ type }}]->(b)
WHERE '{{ end }}' IN labels(b) AND b.{{ second }} = $ends[i] AND ($set IS NULL OR r.set = $set)
DELETE r
