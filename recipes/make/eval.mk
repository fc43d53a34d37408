# The evaluator's targets.
.PHONY: evaluate reading reading-report checks judges first-judges second-judges ship-judges

FROZEN := eval/weights/judges.json eval/weights/second/judges.json
# Systems are loaded by name, so the tables depend on all of the code.
SCORING := $(wildcard $(addsuffix /*.py,eval eval/* onmt_sarcasm onmt_sarcasm/* onmt_sarcasm/*/*))
READING ?= $(BUILD)/reading
lines_smoke := --limit 8

# Users' lists go through the environment, so that the shell never parses them. Each NAME=FILE in EXTRA becomes a flag.
export ONMT_SARCASM_EXTRA := $(EXTRA)
export ONMT_SARCASM_SETS := $(SETS)
export ONMT_SARCASM_SYSTEMS := $(SYSTEMS)
export ONMT_SARCASM_READERS := $(READERS)
with_chosen = set -f; set -- $(if $(SETS),--sets $$ONMT_SARCASM_SETS) $(if $(SYSTEMS),--systems $$ONMT_SARCASM_SYSTEMS); \
	for row in $$ONMT_SARCASM_EXTRA; do set -- "$$@" "--extra=$$row"; done;

evaluate: | $(READY)
	@$(with_chosen) $(PY) -m eval table --out $(BUILD)/results $(lines_$(PROFILE)) $(if $(JUDGES),--judges '$(JUDGES)') "$$@"

reading: | $(READY)
	@$(with_chosen) $(PY) -m eval.reading prepare '$(READING)' $(if $(ITEMS),--items '$(ITEMS)') \
		$(if $(READERS),--readers $$ONMT_SARCASM_READERS) $(READING_FLAGS) "$$@"

reading-report: | $(READY)
	@test -n '$(READERS_ARE)' || { echo 'error: say who graded. Add READERS_ARE=models or READERS_ARE=people' >&2; exit 2; }
	@$(PY) -m eval.reading report '$(READING)' --readers-are '$(READERS_ARE)'

$(OUT)/results/results.md: $(call trained,$(SHIPPED) $(BASELINES)) $(MODEL)/gazetteer.tsv $(FROZEN) $(SCORING)
	$(PY) -m eval table --out $(@D) --model $(MODEL) $(lines_$(PROFILE)) --sets benchmark sign complaints

$(OUT)/results/stages.md: $(call trained,$(MODELS)) $(MODEL)/gazetteer.tsv $(FROZEN) $(SCORING)
	$(PY) -m eval.checks stages policy --build $(BUILD) --profile $(PROFILE) --out $@ $(lines_$(PROFILE))

checks: $(CORPORA)
	$(PY) -m eval.checks judges readers flip rewriter screening --build $(BUILD) --out $(BUILD)/results/checks.md

# The judges. The second take hours on a CPU, and use a GPU if there is one.

SECOND := $(BUILD)/judges/second
judges: first-judges second-judges
first-judges: $(BUILD)/judges/judges.json
second-judges: $(SECOND)/judges.json

$(BUILD)/judges/judges.json: $(CORPORA) $(wildcard eval/training/sentences/*.t*) $(call code,eval.training.__main__)
	$(PY) -m eval.training $(BUILD)/corpora $(@D)

$(SECOND)/examples.jsonl: $(CORPORA) $(wildcard eval/training/sentences/*.t*) $(call code,eval.training.second.examples)
	$(PY) -m eval.training.second.examples $(BUILD)/corpora $@

$(SECOND)/adapter_model.safetensors: recipes/judges/second.yaml $(SECOND)/examples.jsonl eval/training/second/finetune.py
	$(PY) -m eval.training.second.finetune $< $(SECOND)/examples.jsonl $(@D)

$(SECOND)/judges.json: $(SECOND)/adapter_model.safetensors eval/data/readings_valid.tsv eval/training/second/calibrate.py
	$(PY) -m eval.training.second.calibrate $(@D)

ship-judges: judges
	cp $(addprefix $(BUILD)/judges/,judges.json *.safetensors) eval/weights
	cp $(addprefix $(SECOND)/,judges.json adapter_*) eval/weights/second
