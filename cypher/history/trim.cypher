// Keeps the changes of the last $detailed runs that have any, those runs, and the last $listed runs of all.
CALL () {
  MATCH (run:FcaRun {dataset: $dataset}) WHERE EXISTS { (run)-[:FOUND]->(:FcaChange) }
  WITH run ORDER BY run.number DESC SKIP $detailed
  MATCH (run)-[:FOUND]->(change:FcaChange)
  DETACH DELETE change
}
CALL () {
  MATCH (run:FcaRun {dataset: $dataset})
  WITH run ORDER BY run.number DESC SKIP $listed
  WITH run WHERE NOT EXISTS { (run)-[:FOUND]->(:FcaChange) }
  DETACH DELETE run
}
