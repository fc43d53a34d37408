# The default system's targets. Each pass of fine-tuning is a checkpoint, so a stopped run loses one at most.
.PHONY: rewriter ship-rewriter

TUNED := $(BUILD)/rewriter
TUNING := onmt_sarcasm/rewriter/training

rewriter: $(TUNED)/model/rewriter.json
$(TUNED)/model/rewriter.json: $(TUNED)/pass7/pass.json $(CORPORA)
	$(PY) -m onmt_sarcasm.rewriter.training.export $(<D) $(BUILD)/corpora $(@D)

$(TUNED)/pass%/pass.json: $(TUNING)/recipe.py $(wildcard $(TUNING)/*.tsv onmt_sarcasm/rewriter/pairs/*.tsv) | $(READY)
	$(PY) -m onmt_sarcasm.rewriter.training.finetune $* $(TUNED) --exclude $(wildcard eval/data/* eval/training/sentences/*.tsv)

$(TUNED)/pass2/pass.json: $(TUNED)/pass1/pass.json
$(TUNED)/pass3/pass.json: $(TUNED)/pass2/pass.json
$(TUNED)/pass4/pass.json: $(TUNED)/pass3/pass.json
$(TUNED)/pass5/pass.json: $(TUNED)/pass4/pass.json
$(TUNED)/pass6/pass.json: $(TUNED)/pass5/pass.json
$(TUNED)/pass7/pass.json: $(TUNED)/pass6/pass.json

ship-rewriter: $(TUNED)/model/rewriter.json
	rm -rf $(WEIGHTS)/rewriter && cp -R $(TUNED)/model $(WEIGHTS)/rewriter
