// Our own relationships of some nodes.
{% import "parts/ownership" as ownership %}
{{ ownership.nodes_by_id() }}
MATCH (n)-[r]-()
WHERE {{ ownership.is_ours() }}
DELETE r
