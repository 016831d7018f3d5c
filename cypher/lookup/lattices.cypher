// Every lattice of a dataset, the most recently replaced first.
MATCH (l:FcaLattice {dataset: $dataset})
RETURN l {.*, retired: l.retired_at.epochMillis, sets: COLLECT {
  MATCH (s:FcaConstraintSet {lattice: l.id}) RETURN s {.name, .formulas}
}} AS lattice
ORDER BY coalesce(l.replaced_at, l.retired_at) DESC
