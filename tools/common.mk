# What every Makefile here shares: where things are, how to build the library, and how to link against it.

ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))..)
CARGO ?= cargo
TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),$(ROOT)/target))
LIB_DIR ?= $(TARGET_DIR)/release
BUILD_DIR ?= $(TARGET_DIR)/programs
SONAME := libopcode.so.$(shell sed -n 's/^const ABI_VERSION: u32 = \(.*\);/\1/p' $(ROOT)/build.rs)

HEADERS := $(shell find $(ROOT)/include -name '*.h')
WARNINGS := -Wall -Wextra -Wpedantic -Werror
CFLAGS ?= -O2
CXXFLAGS ?= -O2
COMPILE_C = $(CC) -std=c99 $(WARNINGS) $(CFLAGS) -I$(ROOT)/include
COMPILE_CXX = $(CXX) -std=c++11 $(WARNINGS) $(CXXFLAGS) -I$(ROOT)/include
LINK = $(LDFLAGS) -L$(LIB_DIR) -Wl,-rpath,$(LIB_DIR) -lopcode -lm -pthread

.DEFAULT_GOAL := all
.PHONY: all library

library:
	@cd $(ROOT) && $(CARGO) build --release
	@ln -sf libopcode.so $(LIB_DIR)/$(SONAME)
