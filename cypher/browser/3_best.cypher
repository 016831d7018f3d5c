// 3 The best concepts
// Every concept that is drawn is one of the best. Table says which of them lies within which.
// Put a name in quotes for the dataset. With null, it is the one published last.
{% import "parts/favourites" as shared %}
WITH {{ dataset }} AS dataset
{{ shared.lattice() }}
OPTIONAL CALL (l) {
  {{ shared.best(5) | indent(2) }}
  WITH collect(c) AS best, by
  UNWIND range(1, size(best)) AS rank
  RETURN best, by, rank, best[rank - 1] AS c
}
RETURN rank,
       {{ shared.unless_no_dataset() }}
       WHEN c IS NULL THEN 'This lattice has no concept to rank.'
       ELSE 'Ranked by ' + by END AS note,
       c[coalesce(by, 'becr')] AS score,
       [other IN range(1, coalesce(size(best), 0)) WHERE other <> rank AND all(m IN best[other - 1].intent WHERE m IN c.intent)] AS within,
       c AS concept
