// A summary of every dataset
MATCH (d:FcaDataset)-[:CURRENT]->(l:FcaLattice)
RETURN d.name AS dataset, l.kind AS kind, l.object_count AS objects, l.attribute_count AS attributes,
       l.concept_count AS concepts, l.cover_count AS covers, l.min_support AS min_support,
       COLLECT { MATCH (s:FcaConstraintSet {lattice: l.id}) RETURN s.name ORDER BY s.name } AS sets,
       toString(datetime.truncate('second', l.published_at)) AS published_at, l.source AS source
ORDER BY dataset
