# `make test-headers` checks that each header stands alone, and that all of them compile cleanly in every setting.

.PHONY: test-headers
test: test-headers

HEADER_COMPILERS := $(sort $(CXX) $(notdir $(shell command -v g++; command -v clang++ || true)))

test-headers:
	CC='$(CC)' WARNINGS='$(WARNINGS)' $(ROOT)/tools/check-headers $(HEADER_COMPILERS)
