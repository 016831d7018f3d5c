// Each move takes values from an old node, as [its name, the new name], and gives or takes labels.
// The old node then gives up what it is told to, before the new one gets it: users may have uniqueness constraints.
UNWIND $moves AS move
MATCH (old) WHERE elementId(old) = move.old
OPTIONAL MATCH (new) WHERE elementId(new) = move.new
WITH collect({old: old, new: new, move: move, values: [pair IN move.names | [pair[1], old[pair[0]]]]}) AS steps
UNWIND steps AS step
WITH step.old AS old, step.new AS new, step.move AS move, step.values AS values
FOREACH (name IN move.given_up_names | REMOVE old[name])
REMOVE old:$(move.given_up_labels)
SET old.fca_copied = move.copied
WITH new, move, values WHERE new IS NOT NULL
FOREACH (pair IN values | SET new[pair[0]] = pair[1])
REMOVE new:$(move.lost_labels)
SET new:$(move.gained_labels)
