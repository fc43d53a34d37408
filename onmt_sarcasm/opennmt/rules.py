"""What a recipe's settings must hold to, and when an option would do nothing."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping

from onmt.scorers import AVAILABLE_SCORERS

from onmt_sarcasm.opennmt import options
from onmt_sarcasm.opennmt.options import BOTH_SIDES, PAPERS, Option

# Whether a condition on the settings holds, and the condition in words.
Rule = tuple[bool, str]

_AT_LEAST_ONE = (
    *("src_vocab_size", "tgt_vocab_size", "batch_size", "valid_batch_size", "bucket_size", "heads", "transformer_ff"),
    *("train_steps", "valid_steps", "report_every", "samples", "max_length", "decay_steps", "warmup_steps"),
)
_OPTIMISERS = ("adam", "sgd", "adagrad", "adadelta")
_RECURRENT = ("rnn", "brnn")
_ENCODERS = (*_RECURRENT, "mean", "transformer", "cnn")


def needs(opt: Namespace, keys: Iterable[str], holds: object, what: str) -> Iterator[Rule]:
    """Each of the ``keys`` may be set only if the condition holds. Any recipe may restate the paper's network."""
    for key in keys:
        restated = key in PAPERS and getattr(opt, key) == PAPERS[key]
        yield bool(holds) or restated or key not in opt.stated, f"{key} would do nothing without {what}"


def training_rules(opt: Namespace, own: Mapping[str, Option]) -> Iterator[Rule]:
    for key in (*_AT_LEAST_ONE, *(key for key, (_, *sides) in BOTH_SIDES.items() if opt.stated.isdisjoint(sides))):
        yield getattr(opt, key) >= 1, f"{key} must be at least 1"
    for key, option in own.items():
        yield option.least <= getattr(opt, key) <= option.most, f"{key} must be from {option.least} to {option.most}"
    yield opt.seed >= 0, "seed must be 0 or more, since it fixes the order of the batches"
    yield opt.optim in _OPTIMISERS, f"optim must be one of {', '.join(_OPTIMISERS)}"
    for key in ("dropout", "attention_dropout"):
        rate, *later = getattr(opt, key)
        yield not later and 0 <= rate < 1, f"{key} must be one value from 0 to below 1"
    yield len(opt.accum_count) == 1 and opt.accum_count[0] >= 1, "accum_count must be one value, at least 1"
    yield (
        opt.accum_steps == opt.dropout_steps == [0],
        "accum_steps and dropout_steps must be [0]: neither has a schedule",
    )
    yield opt.world_size == 1, "world_size must be 1, since the plugin's tasks take their processes from torchrun"
    yield "num_workers" not in opt.stated or not opt.num_workers, "num_workers must be 0, since corpora stay in memory"
    yield opt.keep_checkpoint != 0, "keep_checkpoint must be at least 1, or -1 to keep all"
    yield opt.reset_optim in ("none", "all"), "reset_optim must be none (resume) or all (take the weights only)"
    yield bool(opt.src_vocab or (opt.train_from and opt.reset_optim == "all")), "src_vocab must name the vocabulary"
    yield opt.early_stopping >= 0, "early_stopping must be 0 or more"
    yield 0 <= opt.label_smoothing < 1, "label_smoothing must be from 0 to below 1"
    yield opt.model_dtype != "fp16" or bool(opt.gpu_ranks), "model_dtype fp16 needs gpu_ranks; a CPU takes bf16"
    yield from needs(opt, ["warmup_steps"], opt.decay_method != "none", "a decay_method")
    steps = ("learning_rate_decay", "start_decay_steps", "decay_steps")
    yield from needs(opt, steps, opt.decay_method in ("none", "noamwd"), "decay_method none or noamwd")
    yield from needs(opt, ["adam_beta1", "adam_beta2"], opt.optim == "adam", "optim: adam")
    yield from needs(opt, ["adagrad_accumulator_init"], opt.optim == "adagrad", "optim: adagrad")


def data_rules(opt: Namespace) -> Iterator[Rule]:
    used = {name for corpus in opt.data.values() for name in corpus.get("transforms", opt.transforms)}
    for name in sorted(used):
        yield name in options.TRANSFORMS, f"the transform {name} is not among {', '.join(options.TRANSFORMS)}"
    subwords = (*options.SUBWORDS, *options.SUBWORD_SAMPLING)
    yield from needs(opt, subwords, used & set(options.TOKENIZERS), f"a transform of {', '.join(options.TOKENIZERS)}")
    yield from needs(opt, options.ONMT_TOKENIZE, "onmt_tokenize" in used, "the transform onmt_tokenize")
    yield from needs(opt, ["src_seq_length", "tgt_seq_length"], "filtertoolong" in used, "the transform filtertoolong")
    yield from needs(opt, ["tokendrop_temperature"], "tokendrop" in used, "the transform tokendrop")
    afresh = not opt.train_from or opt.reset_optim == "none"
    yield from needs(opt, [*options.EMBEDDINGS, "param_init_glorot"], afresh, "a new model: train_from has its weights")
    texts = opt.both_embeddings or opt.src_embeddings or opt.tgt_embeddings
    yield from needs(opt, ["embeddings_type"], texts, "both_embeddings, src_embeddings or tgt_embeddings")
    yield not (opt.param_init_glorot and opt.param_init), "param_init_glorot would do nothing without param_init: 0"


def encoder_rules(opt: Namespace, model: Namespace, decodes: bool) -> Iterator[Rule]:
    """``model`` holds the options of the network itself, which may come from ``train_from``."""
    kinds = {model.encoder_type, model.decoder_type if decodes else None}
    yield model.encoder_type in _ENCODERS, f"encoder_type must be one of {', '.join(_ENCODERS)}"
    yield model.rnn_type != "SRU", "rnn_type must be LSTM or GRU"
    for key, (_, *sides) in BOTH_SIDES.items():
        yield from needs(opt, sides, key not in opt.stated, f"dropping {key}, which sets both sides")
        yield all(getattr(model, side) >= 1 for side in sides), f"{' and '.join(sides)} must be at least 1"
    yield model.encoder_type != "brnn" or model.enc_hid_size % 2 == 0, "hidden_size must be even for brnn"
    yield from needs(opt, ["rnn_type"], kinds & set(_RECURRENT), "a recurrent encoder or decoder")
    yield from needs(opt, ["cnn_kernel_width"], "cnn" in kinds, "a convolutional encoder")
    yield from needs(opt, [*options.TRANSFORMER, "attention_dropout"], "transformer" in kinds, "a transformer")
    yield from needs(opt, ["position_encoding_type"], model.position_encoding, "position_encoding")
    both = model.position_encoding and model.max_relative_positions
    yield not both, "position_encoding and max_relative_positions exclude each other"
    if "transformer" in kinds:
        sizes = {model.enc_hid_size, model.src_word_vec_size, *[model.tgt_word_vec_size] * decodes}
        yield len(sizes) == 1, "a transformer needs word_vec_size = hidden_size"
        yield model.enc_hid_size % model.heads == 0, f"hidden_size must be a multiple of heads, which is {model.heads}"


def decoder_rules(opt: Namespace, model: Namespace) -> Iterator[Rule]:
    recurrent, encoder = model.decoder_type == "rnn", model.encoder_type
    partners = {"rnn": (*_RECURRENT, "mean"), "transformer": (*_RECURRENT, "mean", "transformer"), "cnn": ("cnn",)}
    yield model.decoder_type in partners, f"decoder_type must be one of {', '.join(partners)}"
    fitting = partners.get(model.decoder_type, ())
    yield encoder in fitting, f"decoder_type {model.decoder_type} needs an encoder_type of {', '.join(fitting)}"
    yield model.enc_hid_size == model.dec_hid_size, "enc_hid_size and dec_hid_size must be equal"
    yield not recurrent or model.enc_layers == model.dec_layers, "an rnn decoder needs enc_layers = dec_layers"
    if encoder == "mean":
        fits = model.src_word_vec_size == model.dec_hid_size and model.rnn_type == "LSTM"
        yield fits, "a mean encoder needs word_vec_size = hidden_size, and rnn_type LSTM"
    tied = model.share_decoder_embeddings
    yield not tied or model.dec_hid_size == model.tgt_word_vec_size, "tied embeddings need word_vec_size = hidden_size"
    can_copy = model.decoder_type == "transformer" or (recurrent and model.input_feed)
    yield can_copy or not model.copy_attn, "copying needs a transformer or an rnn with input_feed. Set copy_attn: false"
    blind = recurrent and model.global_attention == "none" and model.copy_attn
    yield not blind, "copying needs a global_attention. Set copy_attn: false"
    yield from needs(opt, options.RNN_DECODER, recurrent, "decoder_type: rnn")
    yield from needs(opt, ["bridge"], recurrent and encoder in _RECURRENT, "a recurrent encoder and decoder")
    yield from needs(opt, options.TRANSFORMER_DECODER, model.decoder_type == "transformer", "decoder_type: transformer")
    own_attention = recurrent and model.copy_attn and not model.reuse_copy_attn
    yield from needs(opt, ["copy_attn_type"], own_attention, "an rnn with copy_attn, and reuse_copy_attn: false")


def target_rules(opt: Namespace, criteria: Iterable[str]) -> Iterator[Rule]:
    """``criteria`` are the task's own ways to choose the best weights."""
    own_vocab = not opt.share_vocab or opt.tgt_vocab in (None, opt.src_vocab)
    yield own_vocab, "tgt_vocab would do nothing with share_vocab"
    yield opt.share_vocab or bool(opt.tgt_vocab) or not opt.src_vocab, "without share_vocab, tgt_vocab must be set"
    yield opt.share_vocab or not opt.share_embeddings, "share_embeddings needs share_vocab"
    alike = opt.tgt_vocab_size == opt.src_vocab_size
    yield from needs(opt, ["tgt_vocab_size"], alike or not opt.share_vocab, "share_vocab: false")
    yield from needs(opt, ["tgt_words_min_frequency"], not opt.share_vocab, "share_vocab: false")
    for name in opt.valid_metrics:
        yield name in AVAILABLE_SCORERS, f"valid_metrics takes {' and '.join(AVAILABLE_SCORERS)}, not {name}"
    named, known = opt.early_stopping_criteria or [], [*criteria, *opt.valid_metrics]
    choice = ", ".join(known) or "the valid_metrics"
    yield len(named) < 2 and set(named) <= set(known), f"early_stopping_criteria must be one of {choice}"
