# `make fuzz` runs each target in fuzz/ for FUZZ_SECONDS, and `make fuzz-NAME` runs one. They need nightly Rust and
# cargo-fuzz. An input that fails is left in fuzz/artifacts: once it is fixed, make a test of it.

.PHONY: fuzz lint-fuzz
lint: lint-fuzz

FUZZ_SECONDS ?= 600

fuzz: $(patsubst $(ROOT)/fuzz/fuzz_targets/%.rs,fuzz-%,$(wildcard $(ROOT)/fuzz/fuzz_targets/*.rs))

fuzz-%:
	$(CARGO) +nightly fuzz run --codegen-units 16 --strip-dead-code --no-trace-compares $* -- \
		-max_total_time=$(FUZZ_SECONDS) -timeout=20 -len_control=0 -max_len=600

lint-fuzz:
	cd $(ROOT)/fuzz && $(CARGO) fmt --check
	$(COMPILE_C) -I$(ROOT)/capi-tests -fsyntax-only $(ROOT)/fuzz/c_calls/calls.c
