{# What Browser's favourites share. Each always returns a row, whose note says what is drawn or why nothing is. #}

{# Finds the lattice l of the dataset, or of the one published last. Other variables stay. #}
{% macro lattice() %}
OPTIONAL CALL (dataset) {
  MATCH (d:FcaDataset)-[:CURRENT]->(l:FcaLattice) WHERE dataset IS NULL OR d.name = dataset
  RETURN l ORDER BY l.published_at DESC LIMIT 1
}
{%- endmacro %}

{# The start of the CASE that gives the note. #}
{% macro unless_no_dataset() %}
CASE WHEN l IS NULL THEN 'No such dataset. Published: ' + {{ listed("COLLECT { MATCH (d:FcaDataset)-[:CURRENT]->() RETURN d.name ORDER BY d.name }") }}
{%- endmacro %}

{% macro listed(names) %}
coalesce(
         reduce(text = null, name IN {{ names }} |
           coalesce(text + ', ', '') + name), 'none')
{%- endmacro %}

{# Gives the best concepts c of the lattice l, as its run ranked them, and the measure by. #}
{% macro best(count) %}
{# Through a map, since Browser warns of a property that no node has yet. #}
WITH properties(l) AS run
WITH run.id AS id, coalesce(run.ranked_by, CASE WHEN run.target IS NULL THEN 'becr' ELSE 'target_gain' END) AS by,
     CASE WHEN run.min_support + coalesce(run.min_delta, 0) = 0 OR run.fallback_share IS NOT NULL
     THEN run.object_count / 100.0 ELSE 0 END AS floor
MATCH (c:FcaConcept {lattice: id}) USING INDEX SEEK c:FcaConcept(lattice, support)
WHERE c.support >= floor AND NOT c.trivial AND NOT (by STARTS WITH 'target_' AND coalesce(c.needs_target, false))
WITH c, by ORDER BY coalesce(c[by], c[by + '_lower'], -Infinity) DESC, c.support DESC, c.key LIMIT {{ count }}
{%- endmacro %}

{# Finds the concept c with the key, or else the best one. #}
{% macro concept() %}
OPTIONAL CALL (l, key) {
  MATCH (c:FcaConcept {lattice: l.id, key: toLower(toString(key))}) USING INDEX SEEK c:FcaConcept(lattice, key) RETURN c
  UNION ALL
  WITH l AS lattice WHERE key IS NULL
  {{ best(1) | indent(2) }}
  RETURN c
}
{%- endmacro %}

{% macro unless_no_concept() %}
WHEN c IS NULL THEN 'This lattice has no such concept. A key is 16 hex digits in quotes, as fca top lists them.'
{%- endmacro %}
