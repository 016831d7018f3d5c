// A relationship that an analyst has just added stops the removal.
{% import "parts/ownership" as ownership %}
{{ ownership.nodes_by_id() }}
DELETE n
