"""One bidirectional GRU encoder on frozen embeddings, and an attentional GRU decoder for each style."""

from argparse import Namespace

from onmt.decoders.decoder import InputFeedRNNDecoder
from onmt.encoders.rnn_encoder import RNNEncoder
from torch import Tensor, nn

from onmt_sarcasm.baselines.transfer.model import STYLES, Ids, State, StyleModel, new_embeddings, new_generator
from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.opennmt.vocab import PAD, Vocab


class UnmtModel(StyleModel):
    """With ``share_embeddings`` the decoders too read and write through the frozen embeddings.

    A state holds the encoder's outputs, the source's lengths, the decoder's hidden layers and its last output.
    """

    kind = "unmt"

    def __init__(self, opt: Namespace, vocab: Vocab) -> None:
        super().__init__(opt, vocab)
        width, dropout, shared = opt.hidden_size, opt.dropout[0], opt.share_embeddings
        if width % 2:
            raise SarcasmError(f"hidden_size is {width}, and unmt's two-way encoder halves it. Make it even.")
        frozen = new_embeddings(vocab, opt.word_vec_size, dropout, frozen=True)
        self.encoder = RNNEncoder("GRU", True, opt.layers, width, dropout, frozen)
        tables = [frozen if shared else new_embeddings(vocab, opt.word_vec_size, dropout) for _ in STYLES]
        self.decoders = nn.ModuleList(
            InputFeedRNNDecoder("GRU", True, opt.layers, width, "general", dropout=dropout, embeddings=table)
            for table in tables
        )
        self.generators = nn.ModuleList(new_generator(width, table, shared) for table in tables)

    def start(self, sentences: Ids, source_style: int, style: int) -> State:
        """The encoder is not told the source's style."""
        ids = self.batch(sentences)
        decoder: InputFeedRNNDecoder = self.decoders[style]
        memory, final, lengths = self.encoder(ids.unsqueeze(2), (ids != PAD).sum(1))
        decoder.init_state(None, None, final)
        return memory, lengths, *self._take_state(decoder)

    def advance(self, previous: Tensor, state: State, style: int) -> tuple[Tensor, State]:
        memory, lengths, hidden, output = state
        decoder: InputFeedRNNDecoder = self.decoders[style]
        decoder.state = {"hidden": (hidden.transpose(0, 1),), "input_feed": output.unsqueeze(0), "coverage": None}
        outputs, _ = decoder(previous.unsqueeze(2), memory, lengths)
        return outputs, (memory, lengths, *self._take_state(decoder))

    def logits(self, outputs: Tensor, style: int) -> Tensor:
        return self.generators[style](outputs)

    @staticmethod
    def _take_state(decoder: InputFeedRNNDecoder) -> State:
        """Move the state out of OpenNMT's decoder, which would hold one batch at a time, and put the batch first."""
        return decoder.state.pop("hidden")[0].transpose(0, 1), decoder.state.pop("input_feed")[0]
