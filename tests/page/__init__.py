"""A package, so that its browser and server are shared by its tests and by no others."""
