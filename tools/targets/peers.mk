# benches/peers holds the benchmarks that need other Rust libraries. `$(call RUN_PEERS,NAME)` runs its binary NAME.

PEERS_CARGO = cd $(ROOT)/benches/peers && CARGO_TARGET_DIR=$(TARGET_DIR)/peers $(CARGO)
RUN_PEERS = $(PEERS_CARGO) run --quiet --release --bin $(1) --

.PHONY: lint-peers
lint: lint-peers

lint-peers:
	$(PEERS_CARGO) fmt --check
	$(PEERS_CARGO) clippy --all-targets -- -D warnings
