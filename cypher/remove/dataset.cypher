MATCH (d:FcaDataset {name: $dataset})
OPTIONAL MATCH (d)-[:CURRENT]->(l:FcaLattice)
SET l.state = 'retired', l.retired_at = datetime.realtime()
DETACH DELETE d
