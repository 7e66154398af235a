include tools/common.mk

.PHONY: test lint header clean

all: library

test: library
	$(CARGO) test
	$(MAKE) -C capi-tests
	$(MAKE) -C tests/cpp
	$(MAKE) -C cpp-examples

# Prints the path of the header that build.rs generated.
GENERATED_HEADER = $(CARGO) check --message-format=json | sed -n 's|.*"out_dir":"\([^"]*/opcode-[0-9a-f]*/out\)".*|\1/opcode_c.h|p'

header:
	cp "$$($(GENERATED_HEADER))" include/opcode_c.h

lint:
	$(CARGO) fmt --check
	$(CARGO) clippy --all-targets -- -D warnings
	$(CARGO) clippy --no-default-features -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --no-deps
	diff -u include/opcode_c.h "$$($(GENERATED_HEADER))"

clean:
	$(CARGO) clean

# Each of these adds the targets of one subject.
include $(wildcard tools/targets/*.mk)
