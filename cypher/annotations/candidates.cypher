// The nodes of one kind in a lattice to which users have added something.
{% import "parts/ownership" as ownership %}
MATCH (n:{{ label }} { {{- owner_key }}: $owner}) USING INDEX SEEK n:{{ label }}({{ owner_key }})
WHERE size(labels(n)) > 1 OR any(name IN keys(n) WHERE $ours[name] IS NULL)
{% if may_be_linked %}
  OR EXISTS { MATCH (n)-[r]-() WHERE NOT {{ ownership.is_ours() | indent(2) }} }
{% endif %}
RETURN collect(elementId(n)) AS ids
