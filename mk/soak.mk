.PHONY: soak

soak: test-packages all ## 2,000 run tasks through faults, a reload and a restart
	NODEBOUNDS_BINARY=$(abspath $(BINARY)) $(PYTHON) -B tests/soak.py
