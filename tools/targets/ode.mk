# `make ode` builds ODE on this library, `make test-ode` tests it and `make bench-ode` times it. See docs/ode.md.

.PHONY: ode test-ode bench-ode

ODE_DIR := $(TARGET_DIR)/ode

ode: library
	+@$(ROOT)/tools/ode/build.sh $(ODE_DIR) $(LIB_DIR)/libopcode.a $(ODE_OPTIONS)
	@$(ROOT)/tools/ode/advise.sh $(ODE_DIR)

test-ode: library
	$(MAKE) -C tests/ode test
	$(COMPARE) lint --only ode

bench-ode: export BENCH_MESHES := $(value MESH)
bench-ode: library
	@$(MAKE) -s --no-print-directory -C tests/ode benchmarked
	@$(COMPARE) compare --meshes="$$BENCH_MESHES" $(BENCH_FLAGS) --only ode

# Building ODE twice takes minutes, so `make bench` leaves it out until that has been done.
BENCHES += $(if $(wildcard $(TARGET_DIR)/ode-tests/double/stock/lib),bench-ode)
