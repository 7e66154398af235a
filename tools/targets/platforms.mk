# Other platforms, from x86-64 Debian.
#   make test-arm       runs the Rust and C tests on 64-bit ARM; needs qemu-user and gcc-aarch64-linux-gnu
#   make check-targets  type-checks the crate for Windows and macOS
#   make cross-headers  compiles the headers for Windows and 32 bits; needs
#                       g++-mingw-w64-x86-64-posix, g++-i686-linux-gnu
#
# The first two take Rust from conda-forge, with micromamba. To use your own, add the targets with rustup, and pass
# CROSS_RUST=$(rustc --print sysroot).

.PHONY: test-arm check-targets cross-headers

CROSS_RUST ?= $(TARGET_DIR)/cross-rust
CROSS_RUST_VERSION := 1.94.0
CROSS_DIR := $(TARGET_DIR)/cross
CROSS_CARGO := env PATH="$(CROSS_RUST)/bin:$$PATH" CARGO_TARGET_DIR=$(CROSS_DIR) cargo
CHECKED_TARGETS := x86_64-pc-windows-msvc aarch64-apple-darwin

ARM := aarch64-unknown-linux-gnu
ARM_CC := aarch64-linux-gnu-gcc
ARM_RUN := qemu-aarch64 -L /usr/aarch64-linux-gnu
ARM_LIB_DIR := $(CROSS_DIR)/$(ARM)/debug/deps
FIXED_SCENE := --test core fixed_scene -- --nocapture | grep -o 'fixed scene: .*'

$(CROSS_RUST)/lib/rustlib/%:
	micromamba $(if $(wildcard $(CROSS_RUST)/bin/cargo),install,create) --yes --quiet --prefix $(CROSS_RUST) \
		--channel conda-forge rust=$(CROSS_RUST_VERSION) rust-std-$*=$(CROSS_RUST_VERSION)

test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER := $(ARM_CC)
test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER := $(ARM_RUN)
test-arm: | $(CROSS_RUST)/lib/rustlib/$(ARM)
	$(CROSS_CARGO) test --target $(ARM) --test '*'
	$(MAKE) -C $(ROOT)/capi-tests $(HOSTED_C_TESTS) CARGO=true CC=$(ARM_CC) RUN='$(ARM_RUN)' \
		LIB_DIR=$(ARM_LIB_DIR) BUILD_DIR=$(BUILD_DIR)/arm
	$(CROSS_CARGO) test --target $(ARM) $(FIXED_SCENE) > $(BUILD_DIR)/arm/fixed-scene
	$(CARGO) test $(FIXED_SCENE) | diff - $(BUILD_DIR)/arm/fixed-scene
	@echo "The same on both processors: $$(cat $(BUILD_DIR)/arm/fixed-scene)"

check-targets: | $(CHECKED_TARGETS:%=$(CROSS_RUST)/lib/rustlib/%)
	$(CROSS_CARGO) check $(CHECKED_TARGETS:%=--target %)

cross-headers:
	CC=x86_64-w64-mingw32-gcc-posix $(ROOT)/tools/check-headers x86_64-w64-mingw32-g++-posix
	CC=i686-linux-gnu-gcc $(ROOT)/tools/check-headers i686-linux-gnu-g++
