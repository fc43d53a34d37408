# File targets and their dependencies. docs/training.md describes the variables.
PROFILE ?= cpu
DEVICE ?= cpu
BUILD ?= build
VENV ?= .venv
PYTHON ?= python3

ifeq ($(filter $(PROFILE),smoke cpu full paper),)
$(error PROFILE is '$(PROFILE)'. Choose smoke, cpu, full or paper)
endif
ifeq ($(filter $(DEVICE),cpu cuda),)
$(error DEVICE is '$(DEVICE)'. Choose cpu or cuda)
endif
ifneq ($(wildcard ../shared/data),)
export ONMT_SARCASM_DATA ?= $(abspath ../shared/data)
endif

# Set-up leaves the packages uncompiled, and compiling torch afresh would add 25 s to every step.
unexport PYTHONDONTWRITEBYTECODE

# TEXT reaches the command through the environment, unexpanded, so that neither make nor the shell reads it.
override ONMT_SARCASM_TEXT := $(value TEXT)
export ONMT_SARCASM_TEXT
unexport TEXT
MAKEOVERRIDES :=

BIN := $(VENV)/bin
PY := $(BIN)/python
READY := $(VENV)/ready-$(DEVICE)
OUT := $(BUILD)/$(PROFILE)
MODEL := $(OUT)/model
DATA := $(OUT)/data
CORPORA := $(BUILD)/corpora/report.json
GAZETTEER := $(BUILD)/gazetteer/situations.tsv

MODELS := neutralizer inducer synthesizer_plain synthesizer reward reward_paper fluency synthesizer_rl synthesizer_rl_paper
SHIPPED := neutralizer inducer synthesizer reward synthesizer_rl
BASELINES := unmt monoses cross_alignment
trained = $(patsubst %,$(MODEL)/%/config.json,$1)

# A module's file and those of all our modules that it imports, so that editing any of them rebuilds what it made.
IMPORTS := $(shell $(PYTHON) -I recipes/make/imports.py)
code = $(patsubst $1=%,%,$(filter $1=%,$(IMPORTS)))

limit_smoke := --limit 300
gpu_cuda := -gpu_ranks 0
estimate_smoke := about 6 minutes
estimate_cpu := about an hour on two cores
estimate_full := about three hours on two cores
estimate_paper := weeks on two cores: use DEVICE=cuda

.PHONY: help setup generate test corpora gazetteer index models baselines reproduce announce ship ship-paper always
.DELETE_ON_ERROR:
.NOTPARALLEL:
.SUFFIXES:

help:
	@echo 'make generate TEXT="My train was cancelled again"   print a sarcastic version'
	@echo 'make test                                           lint, types and tests'
	@echo 'make evaluate [SETS=...] [EXTRA=name=FILE]          the result tables'
	@echo 'make reading [SETS=...] [SYSTEMS=...]               lists for a blind reading'
	@echo 'make reproduce [PROFILE=smoke|cpu|full|paper]       the paper, from raw data to those tables'
	@echo 'Also: setup, corpora, gazetteer, index, models, baselines, judges, rewriter, checks, bench, ship, dialogue-study. See docs/training.md.'

setup: $(READY)

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -I recipes/make/environment.py $(VENV) $(DEVICE) >&2
	@touch $@

generate: | $(READY)
	@test -n "$$ONMT_SARCASM_TEXT" || { echo 'error: no text. Run: make generate TEXT="your complaint"' >&2; exit 2; }
	@$(BIN)/onmt-sarcasm generate $(if $(SYSTEM),--system '$(SYSTEM)') -- "$$ONMT_SARCASM_TEXT"

test: | $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# Data. A file under settings/ is rewritten only when its step's arguments or the user's files change.

own = $(if $($1),--$1 "$($1)") $(if $($1_LABEL),--$1-label "$($1_LABEL)")
OWN := $(foreach corpus,P N S,$(call own,$(corpus))) $(if $(COLUMN),--column "$(COLUMN)") $(CORPUS_FLAGS)
settings_corpora = $(OWN)
settings_gazetteer = $(GAZETTEER_FLAGS)

$(BUILD)/settings/corpora $(BUILD)/settings/gazetteer: always | $(READY)
	@$(PY) -m onmt_sarcasm.training.provenance stamp $@ $(settings_$(@F))

# The model-written test sentences, and what the judges learnt from.
HELD_OUT := $(wildcard eval/data/complaints_*.txt eval/training/sentences/*.tsv)

corpora: $(CORPORA)
$(CORPORA): $(BUILD)/settings/corpora onmt_sarcasm/training/corpora/sources.tsv $(HELD_OUT) \
		$(call code,onmt_sarcasm.training.corpora.build)
	$(PY) -m onmt_sarcasm.training.corpora.build $(@D) $(OWN) --exclude $(HELD_OUT)

$(BUILD)/corpora/%.txt: $(CORPORA) ;

$(BUILD)/tagged/S.train.txt $(BUILD)/tagged/S.valid.txt: $(CORPORA) $(call code,onmt_sarcasm.training.corpora.tagging)
	$(PY) -m onmt_sarcasm.training.corpora.tagging $(BUILD)/corpora/$(@F) $@

gazetteer: $(GAZETTEER)
$(GAZETTEER): $(BUILD)/tagged/S.train.txt $(BUILD)/settings/gazetteer gazetteer/labelled.tsv $(call code,gazetteer.__main__)
	$(PY) -m gazetteer build --tagged $< --positive $(BUILD)/corpora/P.train.txt \
		--negative $(BUILD)/corpora/N.train.txt --out $@ $(GAZETTEER_FLAGS)

index: $(BUILD)/index/manifest.json
$(BUILD)/index/manifest.json: $(GAZETTEER)
	$(PY) -m gazetteer index $< $(@D)

$(MODEL)/gazetteer.tsv: $(GAZETTEER)
	rm -rf $(MODEL)/index
	$(PY) -m gazetteer index --optional $< $(MODEL)/index
	mkdir -p $(@D) && cp $< $@

$(DATA)/C.train.txt: $(wildcard $(patsubst %,recipes/data/%/*.tsv,sentences jokes messages)) $(HELD_OUT) \
		$(call code,onmt_sarcasm.training.complaints) | $(READY)
	$(PY) -m onmt_sarcasm.training.complaints $(@D) $(limit_$(PROFILE)) --exclude $(HELD_OUT)

PREPARED := $(addprefix $(DATA)/,inducer.train.src plain.train.src synthesizer.train.src contrasts.train.src \
	reward.train.S fluency.train.real complaints.train.src)
$(PREPARED): $(CORPORA) $(call code,onmt_sarcasm.training.paper_data)
	$(PY) -m onmt_sarcasm.training.paper_data $(firstword $(subst ., ,$(@F))) --build $(BUILD) --model $(MODEL) \
		--out $(DATA) $(limit_$(PROFILE))

$(DATA)/inducer.%: $(DATA)/inducer.train.src ;
$(DATA)/plain.%: $(DATA)/plain.train.src ;
$(DATA)/synthesizer.%: $(DATA)/synthesizer.train.src ;
$(DATA)/contrasts.%: $(DATA)/contrasts.train.src ;
$(DATA)/reward.%: $(DATA)/reward.train.S ;
$(DATA)/fluency.%: $(DATA)/fluency.train.real ;
$(DATA)/complaints.%: $(DATA)/complaints.train.src ;
$(addprefix $(DATA)/,plain.train.src contrasts.train.src reward.train.S complaints.train.src): $(DATA)/C.train.txt
$(DATA)/inducer.train.src: $(call trained,neutralizer)
$(addprefix $(DATA)/,synthesizer.train.src contrasts.train.src reward.train.S): $(BUILD)/tagged/S.train.txt \
		$(BUILD)/tagged/S.valid.txt
$(DATA)/synthesizer.train.src: $(call trained,neutralizer)
$(DATA)/complaints.train.src: $(call trained,neutralizer inducer) $(MODEL)/gazetteer.tsv

# Models. A run resumes from its checkpoint, and starts again only if its data or settings have changed.

models: $(call trained,$(MODELS)) $(MODEL)/gazetteer.tsv
$(call trained,$(MODELS) unmt cross_alignment): $(MODEL)/%/config.json: recipes/%.yaml $(CORPORA)
	$(BIN)/onmt_train -config $< -profile $(PROFILE) -build_dir $(BUILD) -overwrite $(gpu_$(DEVICE))

$(call trained,inducer): $(DATA)/inducer.train.src
$(call trained,synthesizer_plain): $(DATA)/plain.train.src
$(call trained,synthesizer): $(call trained,synthesizer_plain) $(DATA)/synthesizer.train.src $(DATA)/contrasts.train.src
$(call trained,reward reward_paper): $(DATA)/reward.train.S
$(call trained,fluency): $(DATA)/fluency.train.real
$(call trained,synthesizer_rl): $(call trained,synthesizer reward) $(DATA)/complaints.train.src
$(call trained,synthesizer_rl_paper): $(call trained,synthesizer reward_paper) $(DATA)/complaints.train.src

# The paper, from raw data to tables.

reproduce: announce $(OUT)/manifest.json
	@echo 'The tables are in $(OUT)/results. Use the models with: --system all_rl --model $(MODEL)'

announce:
	@echo 'From nothing, the $(PROFILE) profile takes $(estimate_$(PROFILE)). Finished steps are kept, and a stopped run resumes.'

$(OUT)/manifest.json: $(OUT)/results/results.md $(OUT)/results/stages.md
	$(PY) -m onmt_sarcasm.training.provenance record $@

# Only this changes the committed weights. It copies the parts that PARTS names.

PARTS ?= paper
WEIGHTS := onmt_sarcasm/weights
ship: $(addprefix ship-,$(PARTS))

ship-paper: $(call trained,$(SHIPPED)) $(MODEL)/gazetteer.tsv
	rm -rf $(WEIGHTS)/paper && mkdir -p $(WEIGHTS)/paper
	cp -R $(addprefix $(MODEL)/,$(SHIPPED) gazetteer.tsv) $(WEIGHTS)/paper

# The learned baselines.

.PHONY: $(BASELINES)
baselines: $(BASELINES)
$(BASELINES): %: $(MODEL)/%/config.json

$(call trained,monoses): recipes/monoses.yaml $(CORPORA)
	$(BIN)/onmt_train -config $< -profile $(PROFILE) -build_dir $(BUILD)

include $(addprefix recipes/make/,eval.mk bench.mk dialogue.mk rewriter.mk)
