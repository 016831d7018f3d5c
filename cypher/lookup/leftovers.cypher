MATCH (l:FcaLattice) WHERE l.state <> 'current'
RETURN l.id AS id, l.state AS state, l.loader AS loader, l.dataset AS dataset,
       l.retired_at.epochMillis AS retired, timestamp() - l.started_at.epochMillis AS age
