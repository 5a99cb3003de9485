.PHONY: bench-live

bench-live: test-packages all ## Time --live on 100 groups at 50 ms a call
	NODEBOUNDS_BINARY=$(abspath $(BINARY)) PYTHONPATH=tests \
		$(PYTHON) -B tests/bench/live.py
