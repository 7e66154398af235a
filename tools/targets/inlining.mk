.PHONY: lint-inlining

lint: lint-inlining
lint-inlining: library
	tools/check-inlining $(LIB_DIR)/libopcode.so
