# `make bench-motion` times sweeps and distance against parry, and `make bench-distance-fcl` mesh distance against FCL.

.PHONY: bench-motion bench-distance-fcl
BENCHES += bench-motion bench-distance-fcl

DISTANCE_RACE := $(TARGET_DIR)/bench/distance_race

bench-motion: export BENCH_MESHES := $(value MESH)
bench-motion:
	@$(call RUN_PEERS,motion)

# MESH is one path, even with blanks, or several.
bench-distance-fcl: export BENCH_MESHES := $(value MESH)
bench-distance-fcl: library
	@if ! pkg-config --exists fcl; then \
	    echo "Skipping FCL. To get it: apt-get install libfcl-dev pkg-config, or brew install fcl pkg-config." >&2; \
	elif ! $(MAKE) -s $(DISTANCE_RACE) >&2; then false; \
	elif [ -f "$$BENCH_MESHES" ]; then $(DISTANCE_RACE) "$$BENCH_MESHES"; \
	else $(DISTANCE_RACE) $$BENCH_MESHES; fi

# FCL is mostly templates, so it is compiled for this very processor.
$(DISTANCE_RACE): benches/compare/distance_race.cpp $(wildcard benches/compare/*.h cpp-examples/support/*.h) $(HEADERS)
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) -O3 -DNDEBUG -march=native -I$(ROOT)/include \
	    $$(pkg-config --cflags-only-I fcl | sed 's/-I/-isystem /g') $< $(LINK) $$(pkg-config --libs fcl) -o $@
