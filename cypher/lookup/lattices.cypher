// Every lattice of a dataset, the most recently replaced first.
MATCH (l:FcaLattice {dataset: $dataset})
RETURN l {.*, retired: l.retired_at.epochMillis} AS lattice
ORDER BY coalesce(l.replaced_at, l.retired_at) DESC
