"""Writing the Lucene index of a gazetteer."""

from pathlib import Path

from onmt_sarcasm.errors import SarcasmError
from onmt_sarcasm.io.files import atomic_folder, sha256, write_json
from onmt_sarcasm.pipeline.lucene import MANIFEST, SITUATION, TERMS, VERSION, java, open_directory
from onmt_sarcasm.pipeline.situations import read_situations
from onmt_sarcasm.text.words import search_terms


def build_index(gazetteer: Path, folder: Path) -> int:
    """Index each situation in the gazetteer's order, which breaks ties, and return how many there are."""
    situations = read_situations(gazetteer)
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise SarcasmError(f"{folder} holds other files, which would be lost. Name a new or empty folder.")
    config = java("index.IndexWriterConfig")(java("analysis.core.WhitespaceAnalyzer")())
    config.setSimilarity(java("search.similarities.ClassicSimilarity")())
    config.setMergePolicy(java("index.NoMergePolicy").INSTANCE)
    new_document, text_field = java("document.Document"), java("document.TextField")
    stored_field, unstored = java("document.StoredField"), java("document.Field$Store").NO
    string = java("java.lang.String")
    with atomic_folder(folder) as staged:
        writer = java("index.IndexWriter")(open_directory(staged), config)
        for situation in situations:
            document = new_document()
            document.add(text_field(TERMS, " ".join(search_terms(situation)), unstored))
            document.add(stored_field(SITUATION, string(situation)))
            writer.addDocument(document)
        writer.close()
        write_json(staged / MANIFEST, {"version": VERSION, "gazetteer_sha256": sha256(gazetteer)})
    return len(situations)
