MATCH (d:FcaDataset {name: $dataset})
CALL () {
  MATCH (l:FcaLattice {dataset: $dataset})
  SET l.dropped = true
  WITH l WHERE l.state <> 'retired'
  SET l.state = 'retired', l.retired_at = datetime.realtime()
}
DETACH DELETE d
