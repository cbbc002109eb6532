# HIRO with subgoals held to the learned k-step neighbourhood.
presets: [hiro]
model: {name: hrac, selector: AdjacencySelector}
