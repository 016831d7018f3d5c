MATCH (d:FcaDataset {name: $dataset})
SET d.settings = $settings
