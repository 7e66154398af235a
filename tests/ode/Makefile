# Builds ODE with its own OPCODE ("stock") and on this library ("ours"), and holds one against the other.
# Each program here is compiled once for a configuration, and linked with both.

include ../../tools/common.mk

OUT := $(TARGET_DIR)/ode-tests

# Between them they have both values of each of ODE's switches that matters to a trimesh.
CONFIGURATIONS := double single
OPTIONS_double := -DODE_DOUBLE_PRECISION=ON -DBUILD_SHARED_LIBS=ON -DODE_WITH_LIBCCD=ON
OPTIONS_single := -DODE_DOUBLE_PRECISION=OFF -DBUILD_SHARED_LIBS=OFF -DODE_WITH_LIBCCD=ON -DODE_16BIT_INDICES=ON \
    -DODE_WITH_OU=ON

# These write what stock ODE does to a file, and compare what ours does with that.
COMPARISONS := contacts contact_caps
CHECKS := own_tests $(COMPARISONS) hard_inputs example
LOCAL_HEADERS := $(wildcard *.h $(ROOT)/cpp-examples/ode/*.h $(ROOT)/cpp-examples/support/*.h $(ROOT)/capi-tests/*.h)
vpath %.cpp $(ROOT)/cpp-examples/ode

.PHONY: test benchmarked always
.SECONDARY:
.DELETE_ON_ERROR:

all: test

test: $(foreach name,$(CONFIGURATIONS),$(addprefix $(name)-,$(CHECKS))) single-threads

# The two that `make bench-ode` compares.
benchmarked: $(OUT)/double/stock/lib/libode.so $(OUT)/double/ours/lib/libode.so

# Fetches the source, if need be, before the builds that would all do so.
$(OUT)/source: always
	@mkdir -p $(OUT)
	@$(ROOT)/tools/ode-source.sh >$@

# $(call RULES,configuration). Installing leaves an unchanged libode alone, so nothing is redone without cause.
define RULES
LIBODE_$(1) := lib/libode.$(if $(findstring SHARED_LIBS=ON,$(OPTIONS_$(1))),so,a)

$(OUT)/$(1)/stock/$$(LIBODE_$(1)): $(OUT)/source
	+@$(ROOT)/tools/ode/build.sh $(OUT)/$(1)/stock stock $(OPTIONS_$(1))

$(OUT)/$(1)/ours/$$(LIBODE_$(1)): $(OUT)/source library
	+@$(ROOT)/tools/ode/build.sh $(OUT)/$(1)/ours $(LIB_DIR)/libopcode.a $(OPTIONS_$(1)) -DODE_WITH_TESTS=ON

$(OUT)/$(1)/%.o: %.cpp $(LOCAL_HEADERS) | $(OUT)/$(1)/ours/$$(LIBODE_$(1))
	$(COMPILE_CXX) $$$$($$(@D)/ours/bin/ode-config --cflags | sed 's/-I/-isystem /') -c $$< -o $$@

$(OUT)/$(1)/%-stock: $(OUT)/$(1)/%.o $(OUT)/$(1)/stock/$$(LIBODE_$(1))
	$$(call LINK_WITH_ODE,$$(@D)/stock)

$(OUT)/$(1)/%-ours: $(OUT)/$(1)/%.o $(OUT)/$(1)/ours/$$(LIBODE_$(1)) $(LIB_DIR)/libopcode.a
	$$(call LINK_WITH_ODE,$$(@D)/ours)

$(OUT)/$(1)/%.txt: $(OUT)/$(1)/%-stock
	$$< record $$@

.PHONY: $(addprefix $(1)-,$(CHECKS) threads)

$(1)-own_tests: $(OUT)/$(1)/ours/$$(LIBODE_$(1))
	$(OUT)/$(1)/ours/build/tests

$(addprefix $(1)-,$(COMPARISONS)): $(1)-%: $(OUT)/$(1)/%-ours $(OUT)/$(1)/%.txt
	$$< compare $(OUT)/$(1)/$$*.txt

$(1)-hard_inputs $(1)-threads: $(1)-%: $(OUT)/$(1)/%-ours
	$$<

$(1)-example: $(OUT)/$(1)/drop_bodies-ours
	$$<
endef

LINK_WITH_ODE = $(CXX) $< $(LDFLAGS) $$($(1)/bin/ode-config --libs) -Wl,-rpath,$(1)/lib -pthread -o $@

$(LIB_DIR)/libopcode.a: library ;

$(foreach name,$(CONFIGURATIONS),$(eval $(call RULES,$(name))))
