# The chat models' targets. Each takes hours or days on a CPU, so no other target depends on them.
.PHONY: dialogue-study dialogue-speed evaluate-chat

RECIPE ?= smollm2-1.7b

dialogue-study: | $(READY)
	$(PY) -m eval.dialogue study '$(RECIPE)' --out $(BUILD)/dialogue \
		$(if $(DIALOGUES),--dialogues '$(DIALOGUES)') $(if $(RUNS),--runs '$(RUNS)') $(if $(ONE_WAY),--one-way)

dialogue-speed: | $(READY)
	$(PY) -m eval.dialogue speed '$(RECIPE)'

evaluate-chat: | $(READY)
	$(PY) -m eval table --out $(BUILD)/results-chat $(lines_$(PROFILE)) --chat $(if $(CHAT),'$(CHAT)')
