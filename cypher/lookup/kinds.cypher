// The labels of which a lattice has any node.
RETURN [pair IN [
{% for kind in labels.BY_LABEL.values() %}
  ['{{ kind.label }}', EXISTS { (:{{ kind.label }} { {{- kind.owner }}: $lattice}) }]{{ "" if loop.last else "," }}
{% endfor %}
] WHERE pair[1] | pair[0]] AS labels
