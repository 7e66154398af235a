# `make install`, `make uninstall` and `make dist`: see docs/installing.md. `make test-install` tries every way in.

.PHONY: install uninstall dist test-install

PREFIX ?= /usr/local
LIBDIR ?= lib
INCLUDEDIR ?= include
DIST_DIR ?= $(TARGET_DIR)/dist

MANIFEST_VALUE = $(shell sed -n 's/^$(1) = "\(.*\)"/\1/p' $(ROOT)/Cargo.toml | head -n 1)
OLDEST_RUST_VERSION := $(call MANIFEST_VALUE,rust-version)
# To try your own copy of that version, pass OLDEST_RUST=$(rustc +VERSION --print sysroot).
OLDEST_RUST ?= $(TARGET_DIR)/rust-$(OLDEST_RUST_VERSION)

# Paths go through the environment, where blanks need no escaping.
$(foreach name,PREFIX LIBDIR INCLUDEDIR DESTDIR DIST_DIR LIB_DIR SONAME, \
    $(eval install uninstall dist: export $(name) := $$($(name))))
install uninstall dist: export VERSION := $(call MANIFEST_VALUE,version)

# Under sudo there is often no Cargo, and what `make` has built is installed.
install dist: $(if $(shell command -v $(CARGO)),library)

install uninstall dist:
	@sh $(ROOT)/tools/packaging/install $@

$(OLDEST_RUST)/bin/cargo:
	micromamba create --yes --quiet --prefix $(OLDEST_RUST) --channel conda-forge rust=$(OLDEST_RUST_VERSION)

test-install: | $(OLDEST_RUST)/bin/cargo
	$(ROOT)/tests/install/run $(TARGET_DIR)/test-install $(OLDEST_RUST)
