MATCH (g:FcaGraph) RETURN max(g.format) AS format
