# `make bench` runs each target in BENCHES, and ends with their summary lines: "workload peer ratio".
#
#   MESH=a.obj, or MESH="a.obj b.obj"   your meshes instead of generated ones
#   BENCHES=bench-peers                 only these targets
#   BENCH_FLAGS="--only embree"         options for bench-peers and bench-scaling: see benches/compare/bench.py --help
#
# bench-peers draws target/bench/ratios.svg, and `make bench-scaling` target/bench/scaling.svg.

.PHONY: bench bench-peers bench-scaling lint-benches

BENCHES += bench-peers
PYTHON ?= python3
COMPARE = CXX='$(CXX)' $(PYTHON) -B benches/compare/bench.py
BENCH_SUMMARY := $(TARGET_DIR)/bench/summary.txt

# A loop and not prerequisites, so that no two run at once under -j, and BENCHES is read after every file has added to
# it. A benchmark that fails does not stop the others.
bench: library
	@mkdir -p $(dir $(BENCH_SUMMARY)) && : >$(BENCH_SUMMARY)
	@failed=; \
	for target in $(BENCHES); do \
	    $(MAKE) --no-print-directory -s $$target >>$(BENCH_SUMMARY) || failed="$$failed $$target"; \
	done; \
	printf '\nSummary: workload, peer, and how many times better we are\n' >&2; \
	cat $(BENCH_SUMMARY); \
	[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

bench-peers: export BENCH_MESHES := $(value MESH)
bench-peers: library
	@$(COMPARE) compare --meshes="$$BENCH_MESHES" $(BENCH_FLAGS)

bench-scaling: library
	@$(COMPARE) scaling $(BENCH_FLAGS)

lint: lint-benches
lint-benches:
	$(COMPARE) lint
