MATCH (d:FcaDataset {name: $dataset}), (new:FcaLattice {id: $lattice, state: 'loading'})
OPTIONAL MATCH (d)-[current:CURRENT]->(old:FcaLattice)
SET old.state = 'retired', old.retired_at = datetime.realtime(),
    new.state = 'current', new.published_at = datetime.realtime()
REMOVE new.token, new.loader
DELETE current
CREATE (d)-[:CURRENT]->(new)
RETURN new.id AS id
