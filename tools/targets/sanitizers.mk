# `make test-sanitizers` runs the C and C++ tests under AddressSanitizer and UBSan. Those see only the code that they
# compiled, so the C tests also run under valgrind, which sees the library's own reads and writes.

.PHONY: test-sanitizers

SANITIZE := -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED := BUILD_DIR=$(BUILD_DIR)/sanitized CFLAGS='$(SANITIZE)' CXXFLAGS='$(SANITIZE)'
VALGRIND := valgrind --quiet --error-exitcode=1 --partial-loads-ok=no \
	--leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite

# `limits` restricts its own address space, which leaves no room for a checker or an emulator.
HOSTED_C_TESTS := PROGRAMS='$(filter-out limits,$(basename $(notdir $(wildcard $(ROOT)/capi-tests/*.c))))'

test-sanitizers: library
	$(MAKE) -C $(ROOT)/capi-tests $(HOSTED_C_TESTS) $(SANITIZED)
	$(MAKE) -C $(ROOT)/tests/cpp $(SANITIZED)
	$(MAKE) -C $(ROOT)/capi-tests $(HOSTED_C_TESTS) RUN='$(VALGRIND)'
