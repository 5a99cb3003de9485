.PHONY: soak

soak: test-packages all ## 2,000 run tasks through faults, a stalled log and a restart
	NODEBOUNDS_BINARY=$(abspath $(BINARY)) PYTHONPATH=tests $(PYTHON) -B -m soak
