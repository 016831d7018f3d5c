// The past runs, latest first, each with the lattice that it left current
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (run:FcaRun {dataset: $dataset})
// A later run may have brought the lattice with that id to another state.
OPTIONAL MATCH (left:FcaLattice {id: run.lattice_id})
WHERE left.state <> 'retired' AND coalesce(left.serial, left.id) = coalesce(run.lattice_serial, run.lattice_id)
RETURN run.number AS run, toString(datetime.truncate('second', run.started_at)) AS started_at,
       (run.finished_at.epochMillis - run.started_at.epochMillis) / 1000.0 AS seconds, run.outcome AS outcome,
       run.lattice_id AS lattice, coalesce(left.state, 'removed') AS state, run.objects AS objects,
       coalesce(run.added, 0) AS added, coalesce(run.removed, 0) AS removed, coalesce(run.edited, 0) AS edited,
       coalesce(run.shift, 0) AS shifts,
       run.concepts AS concepts, coalesce(run.appeared, 0) AS appeared, coalesce(run.vanished, 0) AS vanished,
       run.error AS error
ORDER BY run DESC LIMIT toInteger($limit)
