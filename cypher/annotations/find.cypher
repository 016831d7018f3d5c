// What users have added to some nodes. Setting the label that a node has only locks it.
{% import "parts/ownership" as ownership %}
{{ ownership.nodes_by_id() }}
SET n:$($label)
WITH n, {{ ownership.added_keys("n") }} AS names, [name IN labels(n) WHERE name <> $label] AS labels,
     [(n)-[r]-() WHERE NOT {{ ownership.is_ours() | indent(5) }} | elementId(r)] AS links
WHERE names <> [] OR labels <> [] OR links <> []
RETURN collect({
  id: elementId(n), identity: [name IN $identity | n[name]], properties: [name IN names | [name, n[name]]],
  labels: labels, links: links, marks: n.fca_marks
}) AS nodes
