// The dataset's name is free, so its retired nodes may return only to data with one of these $origins.
MATCH (n:FcaRetired {fca_dataset: $dataset}) WHERE n.fca_origins IS NULL
SET n.fca_origins = $origins
