// Each parameter is a column, and $further a map of more.
// $lower and $upper give the covers among these concepts, as positions.
UNWIND range(0, size($key) - 1) AS i
CREATE (c:FcaConcept {
  lattice: $lattice, key: $key[i], caption: $caption[i], intent: $intent[i],
  support: $support[i], frequency: $frequency[i], level: $level[i], trivial: $trivial[i],
  generators: $generators[i], shortest_generator: $shortest_generator[i],
  generator_count: $generator_count[i], generators_complete: $generators_complete[i],
  extensional_stability: $extensional_stability[i], intensional_stability: $intensional_stability[i],
  log_stability: $log_stability[i], delta: $delta[i], leverage: $leverage[i],
  becr: $becr[i], becr_alpha: $becr_alpha[i], becr_beta: $becr_beta[i], becr_literal: $becr_literal[i]
})
FOREACH (name IN keys($further) | SET c[name] = $further[name][i])
WITH collect(c) AS concepts
UNWIND range(0, size($lower) - 1) AS i
WITH concepts[$lower[i]] AS lower, concepts[$upper[i]] AS upper
CREATE (lower)-[:SUBCONCEPT_OF]->(upper)
