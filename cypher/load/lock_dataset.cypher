// The write takes the dataset's lock, so what is read after it stays true until the commit.
MERGE (d:FcaDataset {name: $dataset})
SET d.changed_at = datetime()
WITH d
OPTIONAL MATCH (d)-[:CURRENT]->(l:FcaLattice)
RETURN l.id AS id
