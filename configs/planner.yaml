# Plans over a graph of dataset states. Add it to any hierarchical offline method, or to a trained one.
model: {planner: GraphPlanner}
