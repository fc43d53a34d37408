# The default system's targets. Each pass of fine-tuning is a checkpoint, so a stopped run loses one at most.
.PHONY: rewriter ship-rewriter

TUNED := $(BUILD)/rewriter
TUNING := recipes/rewriter/default.yaml
KEPT_APART := $(wildcard eval/data/* eval/training/sentences/*.tsv)

rewriter: $(TUNED)/model/rewriter.json
$(TUNED)/model/rewriter.json: $(TUNED)/pass7/pass.json $(CORPORA) $(call code,onmt_sarcasm.training.rewriter.export)
	$(PY) -m onmt_sarcasm.training.rewriter.export $(TUNING) $(<D) $(BUILD)/corpora $(@D)

$(TUNED)/pass%/pass.json: $(TUNING) $(wildcard recipes/data/*.tsv recipes/data/pairs/*.tsv) $(KEPT_APART) \
		$(call code,onmt_sarcasm.training.rewriter.finetune) | $(READY)
	$(PY) -m onmt_sarcasm.training.rewriter.finetune $(TUNING) $* $(TUNED) --exclude $(KEPT_APART)

$(TUNED)/pass2/pass.json: $(TUNED)/pass1/pass.json
$(TUNED)/pass3/pass.json: $(TUNED)/pass2/pass.json
$(TUNED)/pass4/pass.json: $(TUNED)/pass3/pass.json
$(TUNED)/pass5/pass.json: $(TUNED)/pass4/pass.json
$(TUNED)/pass6/pass.json: $(TUNED)/pass5/pass.json
$(TUNED)/pass7/pass.json: $(TUNED)/pass6/pass.json

ship-rewriter: $(TUNED)/model/rewriter.json
	rm -rf $(WEIGHTS)/rewriter && cp -R $(TUNED)/model $(WEIGHTS)/rewriter
