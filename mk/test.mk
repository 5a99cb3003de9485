# The first python3 on PATH may not be the one that Debian's packages serve.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PYTEST = NODEBOUNDS_BINARY=$(abspath $(BINARY)) $(PYTHON) -B -m pytest

TEST_PACKAGES := libcmocka-dev python3-pytest python3-jsonschema python3-yaml \
	python3-botocore python3-cryptography curl openssl ca-certificates busybox \
	prometheus

# UNITS narrows them to the files that start so.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/$(UNITS)*_test.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,\
	$(filter-out %_test.c,$(wildcard tests/unit/*.c)))

SELECT_asan := -m 'not unsanitized'
SELECT_tsan := -m 'server and not unsanitized'

.PHONY: test test-packages test-unit test-e2e test-threads

test: test-packages ## Unit and black-box tests, also under ASan and UBSan
	@$(MAKE) test-unit
	@$(MAKE) test-e2e
	@$(MAKE) VARIANT=portable UNITS=core_ test-unit
	@$(MAKE) VARIANT=asan test-unit
	@$(MAKE) VARIANT=asan test-e2e

test-threads: test-packages ## The server's tests under ThreadSanitizer
	@$(MAKE) VARIANT=tsan test-e2e

test-packages:
	@scripts/need-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)

test-unit:
	@$(MAKE) $(JOBS) -s $(UNIT_TESTS)
	@set -e; for program in $(UNIT_TESTS); do $$program; done

test-e2e: all
	$(PYTEST) $(SELECT_$(VARIANT)) tests/e2e

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(UNIT_SUPPORT) \
		$(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS) -lcmocka
