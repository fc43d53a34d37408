# The default system's targets. Each pass of training is a checkpoint, so a stopped run loses one at most.
.PHONY: rewriter rewriter-drafts ship-rewriter rewriter-large ship-rewriter-large

TUNED := $(BUILD)/rewriter
TUNING := recipes/rewriter/default.yaml
KEPT_APART := $(wildcard eval/data/* eval/training/sentences/*.tsv)
STEP := $(PY) -m onmt_sarcasm.training.rewriter

rewriter: $(TUNED)/model/rewriter.json

# A second model, which has not seen the texts that it drafts for.
rewriter-drafts: $(TUNED)/drafts.tsv
$(TUNED)/drafts.tsv: $(TUNED)-drafting/model/rewriter.json $(call code,onmt_sarcasm.training.rewriter.drafts)
	$(STEP).drafts $(<D) $@

REWRITERS := $(TUNED) $(TUNED)-drafting
$(REWRITERS:=/model/rewriter.json): %/model/rewriter.json: %/prepared/base.json \
		$(call code,onmt_sarcasm.training.rewriter.export)
	$(STEP).train $(TUNING) $(<D)
	$(STEP).export $(<D) $(<D)/checkpoint $(@D)

$(REWRITERS:=/prepared/base.json): $(TUNING) $(CORPORA) $(wildcard recipes/data/*/*.tsv) $(KEPT_APART) \
		$(call code,onmt_sarcasm.training.rewriter.prepare) $(call code,onmt_sarcasm.training.rewriter.train)
	$(STEP).prepare $(TUNING) $(BUILD)/corpora $(@D) $(if $(findstring -drafting/,$@),--for-drafting) --exclude $(KEPT_APART)

ship-rewriter: $(TUNED)/model/rewriter.json
	rm -rf $(WEIGHTS)/rewriter && cp -R $(TUNED)/model $(WEIGHTS)/rewriter

# The large rewriter. Training saves its state every few minutes, and a finished round is not trained again.

LARGE := $(BUILD)/large
LARGE_RECIPE ?= recipes/rewriter/large.yaml
LARGE_STEP := $(PY) -m onmt_sarcasm.training.large
LARGE_DATA := $(LARGE_RECIPE) $(wildcard recipes/data/large/*/*.tsv recipes/data/large/*/*/*.tsv) $(KEPT_APART)

rewriter-large: $(LARGE)/model/writer/adapter.json $(LARGE)/model/critic/adapter.json

$(LARGE)/model/writer/adapter.json: $(LARGE_DATA) $(call code,onmt_sarcasm.training.large.examples) | $(READY)
	$(LARGE_STEP).examples $< $(LARGE) --exclude $(KEPT_APART)
	$(LARGE_STEP).writer $< $(LARGE)

$(LARGE)/model/critic/adapter.json: $(LARGE_DATA) $(call code,onmt_sarcasm.training.large.critic) | $(READY)
	$(LARGE_STEP).critic $< $(LARGE) --exclude $(KEPT_APART)

ship-rewriter-large: rewriter-large
	rm -rf $(WEIGHTS)/rewriter_large && cp -R $(LARGE)/model $(WEIGHTS)/rewriter_large
