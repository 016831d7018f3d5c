// The objects and concepts that changed in a $run, and its shifts; if that is null, when the current lattice came
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (run:FcaRun {dataset: $dataset})
WHERE run.number = $run OR $run IS NULL AND run.lattice_id = l.id AND run.outcome IN ['published', 'restored']
WITH run ORDER BY run.number DESC LIMIT 1
UNWIND [['column', 1], ['added', 2], ['removed', 3], ['edited', 4], ['shift', 5],
        ['appeared', 6], ['vanished', 7], ['support', 8], ['score', 9]] AS place
MATCH (run)-[:FOUND]->(c:FcaChange {change: place[0]}) WHERE c.rank <= $limit
RETURN c.change AS change, c.key AS key, c.measure AS measure, c.before AS before, c.after AS after,
       run[c.change] AS total, c.intent AS intent,
       c.object AS object, c.gained AS gained, c.lost AS lost, c.p_value AS p_value, c.text AS text
ORDER BY place[1], c.rank
