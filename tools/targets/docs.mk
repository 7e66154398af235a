# `make test-docs` compiles and runs every C, C++ and Rust block of README.md and docs/.

.PHONY: test-docs
test: test-docs

SNIPPETS := $(BUILD_DIR)/snippet-sources/snippets
RUSTDOC ?= rustdoc

test-docs: library
	@rm -rf $(SNIPPETS) && mkdir -p $(SNIPPETS)
	@awk -v out=$(SNIPPETS) -f $(ROOT)/tools/extract-snippets.awk $(ROOT)/README.md $(wildcard $(ROOT)/docs/*.md)
	$(MAKE) -C $(SNIPPETS) -f $(ROOT)/tools/programs.mk
	cd $(SNIPPETS) && for page in *.md; do \
	    $(RUSTDOC) --test "$$page" --edition 2024 --extern opcode=$(LIB_DIR)/libopcode.rlib -L $(LIB_DIR)/deps || exit; \
	done
