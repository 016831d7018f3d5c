// The old lattice is unsettled until its readers have finished, and it has given up the analysts' additions.
MATCH (d:FcaDataset {name: $dataset}), (new:FcaLattice {id: $lattice}) WHERE new.state IN ['loading', 'kept']
OPTIONAL MATCH (d)-[current:CURRENT]->(old:FcaLattice)
SET old.state = 'kept', old.replaced_at = datetime.realtime(), old.retired_at = datetime.realtime(),
    old.unsettled = true,
    new.state = 'current', new.published_at = coalesce(new.published_at, datetime.realtime())
REMOVE new.token, new.replaced_at, new.retired_at, new.unsettled
DELETE current
CREATE (d)-[:CURRENT]->(new)
RETURN new.id AS id
