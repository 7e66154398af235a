# `make test-abi` fails if anything in the record of the binary interface has gone or changed. It may only grow.
# `make abi` writes the record afresh, which is of 64-bit Linux.

.PHONY: abi test-abi describe-abi

ABI_RECORD := $(ROOT)/capi-tests/abi.txt
ABI_NOW := $(BUILD_DIR)/abi.txt

describe-abi: library
	@mkdir -p $(BUILD_DIR)
	$(ROOT)/tools/describe-abi $(LIB_DIR)/libopcode.so > $(ABI_NOW)

abi: describe-abi
	cp $(ABI_NOW) $(ABI_RECORD)

test-abi: describe-abi
	@grep -qx 'soname $(SONAME)' $(ABI_NOW) || { echo 'The soname is not $(SONAME).'; exit 1; }
	@! grep '^symbol ' $(ABI_NOW) | grep -v '^symbol opc_' || { echo 'Only opc_ symbols may be exported.'; exit 1; }
	@! sed -n 's/^symbol //p; s/^function .*[ *]\(opc_[a-z_0-9]*\) (.*/\1/p' $(ABI_NOW) | sort | uniq -u | grep . || \
		{ echo 'These are not in both the header and the library.'; exit 1; }
	@! grep -vxFf $(ABI_NOW) $(ABI_RECORD) || { echo 'These have gone or changed, which breaks linked programs.'; exit 1; }
	@echo "All $$(wc -l < $(ABI_RECORD)) recorded facts of the ABI hold."
