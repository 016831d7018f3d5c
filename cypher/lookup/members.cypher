// The ids of a lattice's nodes of one kind: all, or those with one of some $identities.
// Whatever uses an id checks again that it is such a node.
{% set kind = labels.BY_LABEL[label] %}
MATCH (n:{{ label }} { {{- kind.owner }}: $lattice})
{% if chosen and kind.indexed %}
USING INDEX SEEK n:{{ label }}(lattice, {{ kind.identity[0] }})
{% else %}
USING INDEX SEEK n:{{ label }}({{ kind.owner }})
{% endif %}
{% if chosen %}
WHERE n.{{ kind.identity[0] }} IN $identities
{% endif %}
RETURN collect(elementId(n)) AS ids
