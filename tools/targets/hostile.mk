# `make bench-hostile` times builds of meshes that are made to be slow, and fails if one is.

.PHONY: bench-hostile
BENCHES += bench-hostile

bench-hostile:
	@$(CARGO) bench --quiet --bench hostile_builds
