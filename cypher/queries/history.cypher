// The past runs, latest first, each with the lattice that it left current
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (run:FcaRun {dataset: $dataset})
OPTIONAL MATCH (left:FcaLattice {id: run.lattice_id}) WHERE left.state <> 'retired'
RETURN run.number AS run, toString(datetime.truncate('second', run.started_at)) AS started_at,
       (run.finished_at.epochMillis - run.started_at.epochMillis) / 1000.0 AS seconds, run.outcome AS outcome,
       run.lattice_id AS lattice, coalesce(left.state, 'removed') AS state, run.objects AS objects,
       run.concepts AS concepts, coalesce(run.appeared, 0) AS appeared, coalesce(run.vanished, 0) AS vanished,
       run.error AS error
ORDER BY run DESC LIMIT toInteger($limit)
