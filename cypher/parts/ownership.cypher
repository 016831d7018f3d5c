{# Whether r, which touches a node of ours, is one of our own relationships. #}
{% macro is_ours() %}
CASE type(r)
{% for type, (starts, ends) in labels.RELATIONSHIPS.items() %}
  WHEN '{{ type }}' THEN startNode(r):{{ starts | join("|") }} AND endNode(r):{{ ends | join("|") }}
{% endfor %}
  ELSE r:STANDS_FOR AND r.fca_linked IS NOT NULL
END
{%- endmacro %}

{# Those of $ids that are still such nodes, as n. Neo4j gives the id of a deleted node to a new one. #}
{% macro nodes_by_id() %}
UNWIND $ids AS id
MATCH (n) WHERE elementId(n) = id AND n[$owner_key] = $owner AND $label IN labels(n)
{%- endmacro %}

{# The keys of a node's properties that are not among $ours, a map. #}
{% macro added_keys(node) %}
[name IN keys({{ node }}) WHERE $ours[name] IS NULL]
{%- endmacro %}
