# CALVIN, from HIQL's calvin.gz. It trains, and has no simulator here.
task: {name: calvin, family: calvin}
