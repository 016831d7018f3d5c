// What appeared, vanished and moved most in a $run, or if that is null when the current lattice came
MATCH (:FcaDataset {name: $dataset})-[:CURRENT]->(l:FcaLattice)
MATCH (run:FcaRun {dataset: $dataset})
WHERE run.number = $run OR $run IS NULL AND run.lattice_id = l.id AND run.outcome IN ['published', 'restored']
WITH run ORDER BY run.number DESC LIMIT 1
MATCH (run)-[:FOUND]->(c:FcaChange) WHERE c.rank <= $limit
RETURN c.change AS change, c.key AS key, c.measure AS measure, c.before AS before, c.after AS after,
       run[c.change] AS total, c.intent AS intent
ORDER BY CASE c.change WHEN 'appeared' THEN 1 WHEN 'vanished' THEN 2 WHEN 'support' THEN 3 ELSE 4 END, c.rank
