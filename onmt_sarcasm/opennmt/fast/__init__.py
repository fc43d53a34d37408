"""CPU kernels for the paper's LSTM with copy attention. They compute what ``Seq2Seq`` does, several times faster."""
