# `make bench-broadphase` times the dynamic tree against Bullet and parry.

.PHONY: bench-broadphase
BENCHES += bench-broadphase

bench-broadphase:
	@$(call RUN_PEERS,broadphase)
