# `make demo` runs every collider on a generated mesh, and `make demo MESH=file.obj` on yours. PICTURE names the PNG.

.PHONY: demo

DEMO := $(BUILD_DIR)/cpp-examples/demo
PICTURE ?= $(TARGET_DIR)/demo.png

# The paths go through the environment, where blanks and quotes need no escaping. Some shells leave a ~ in MESH=~/a.obj.
demo: export DEMO_MESH := $(value MESH)
demo: export DEMO_PICTURE := $(PICTURE)
demo:
	@$(MAKE) --no-print-directory -s -C cpp-examples $(DEMO)
	@case "$$DEMO_MESH" in "~/"*) DEMO_MESH="$$HOME/$${DEMO_MESH#??}" ;; esac; $(DEMO) "$$DEMO_MESH" "$$DEMO_PICTURE"
