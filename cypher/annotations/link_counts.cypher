// How many relationships start and end at each of our labels, and how many there are of each of our types.
// Neo4j keeps these numbers, so no relationship is read.
{% for type, (starts, ends) in labels.RELATIONSHIPS.items() %}
CALL () { MATCH ()-[r:{{ type }}]->() RETURN count(r) AS count } RETURN '{{ type }}' AS type, null AS start, null AS end, count
UNION ALL
{% for label in starts %}
CALL () { MATCH (:{{ label }})-[r:{{ type }}]->() RETURN count(r) AS count } RETURN '{{ type }}' AS type, '{{ label }}' AS start, null AS end, count
UNION ALL
{% endfor %}
{% for label in ends %}
CALL () { MATCH ()-[r:{{ type }}]->(:{{ label }}) RETURN count(r) AS count } RETURN '{{ type }}' AS type, null AS start, '{{ label }}' AS end, count
UNION ALL
{% endfor %}
{% endfor %}
{% for label in labels.BY_LABEL %}
CALL () { MATCH (:{{ label }})-[r]->() RETURN count(r) AS count } RETURN null AS type, '{{ label }}' AS start, null AS end, count
UNION ALL
CALL () { MATCH ()-[r]->(:{{ label }}) RETURN count(r) AS count } RETURN null AS type, null AS start, '{{ label }}' AS end, count
{{ "" if loop.last else "UNION ALL" }}
{% endfor %}
