# `make bench-contacts` times contacts against parry, and welding against the build of a tree.

.PHONY: bench-contacts
BENCHES += bench-contacts

bench-contacts: export BENCH_MESHES := $(value MESH)
bench-contacts:
	@$(call RUN_PEERS,contacts)
