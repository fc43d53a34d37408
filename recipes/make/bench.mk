# BENCH names the parts to measure, and is all of them if empty.
.PHONY: bench

ifeq ($(filter bench,$(MAKECMDGOALS))$(filter cpu,$(PROFILE)),bench)
$(error make bench measures the cpu and paper sizes itself. Drop PROFILE)
endif

bench: $(DATA)/synthesizer.train.src | $(READY)
	$(PY) -m eval.bench --build $(BUILD) $(BENCH)
