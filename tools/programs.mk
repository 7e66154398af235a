# Builds each source file of the including folder as a program, linked against the shared library, and runs them all.
# `make NAME` builds and runs one. RUN names a wrapper, such as valgrind.

include $(dir $(lastword $(MAKEFILE_LIST)))common.mk

OUT := $(BUILD_DIR)/$(notdir $(CURDIR))
PROGRAMS := $(basename $(wildcard *.c *.cpp))
LOCAL_HEADERS := $(wildcard *.h $(ROOT)/cpp-examples/support/*.h)

.PHONY: $(PROGRAMS)
.PRECIOUS: $(OUT)/%

all: $(PROGRAMS)

$(PROGRAMS): %: $(OUT)/% library
	cd $(OUT) && $(RUN) ./$@

$(OUT)/%: %.c $(LOCAL_HEADERS) $(HEADERS) | library
	@mkdir -p $(OUT)
	$(COMPILE_C) $< $(LINK) -o $@

$(OUT)/%: %.cpp $(LOCAL_HEADERS) $(HEADERS) | library
	@mkdir -p $(OUT)
	$(COMPILE_CXX) $< $(LINK) -o $@
