// The nodes of one kind in a lattice whose first identifying property is among $firsts, with what users added.
{% import "parts/ownership" as ownership %}
{% set kind = labels.BY_LABEL[label] %}
MATCH (n:{{ label }} { {{- kind.owner }}: $owner})
{% if kind.indexed %}
USING INDEX SEEK n:{{ label }}(lattice, {{ kind.identity[0] }})
{% else %}
USING INDEX SEEK n:{{ label }}({{ kind.owner }})
{% endif %}
{% if kind.identity %}
WHERE n.{{ kind.identity[0] }} IN $firsts
{% endif %}
RETURN collect({
  id: elementId(n), identity: [name IN $identity | n[name]],
  properties: [name IN {{ ownership.added_keys("n") }} | [name, n[name]]]
}) AS nodes
