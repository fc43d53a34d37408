"""A chat model's sample as a ``Result``."""

from onmt_sarcasm.dialogue.methods import Job
from onmt_sarcasm.dialogue.sampling import Sample, Standing, unchanged
from onmt_sarcasm.io.result import Result

UNCHANGED = "the model left the turn's words unchanged"
ALTERED = "in every sample the model changed or added a name, number, link, hashtag, emoji or swear word"


def as_result(job: Job, sample: Sample) -> Result:
    outcome, notices = sample.outcome, []
    if outcome.dropped and outcome.reply.end != "too_long":
        lost = f"the oldest {outcome.dropped} of its {len(job.dialogue)} turns"
        notices.append(f"the dialogue is too long for the model, so {lost} were dropped")
    if unchanged(job, outcome):
        notices.append(UNCHANGED)
    elif sample.standing is Standing.ALTERED:
        notices.append(ALTERED)
    stages = {
        "analysis": outcome.analysis,
        "reply": outcome.reply.text if outcome.reply.answered else None,
        "failure": outcome.failure,
        "notice": "; ".join(notices) or None,
    }
    trace = {name: value for name, value in stages.items() if value is not None}
    text = job.dialogue[-1].text
    return Result(text, outcome.text, job.method, "failed" if outcome.failure else "ok", outcome.reason, trace=trace)
