"""RDDs and their context. Functions run in `mapInArrow`, and the engine moves the rows between them."""
