"""The two LightningModules and the update they share."""
