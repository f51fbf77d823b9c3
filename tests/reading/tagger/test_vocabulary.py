import pytest
from sentencepiece import SentencePieceProcessor

from anypage.reading.tagger.encoder import VOCABULARY, encoder_folder
from anypage.reading.tagger.vocabulary import Vocabulary

TEXTS = (
    "Jazz night at the Blue Door, Friday 12 March at 8pm; tickets £15.",
    "Donaudampfschifffahrtsgesellschaft, ﬁancée, ½ and ＡＢＣ",
    "夏祭りは8月3日です。 مهرجان الصيف ग्रीष्म उत्सव",
    "unknown 𓀀𓀁 signs, <s> and ▁marks▁▁",
    "",
)


@pytest.fixture(scope="module")
def models():
    path = encoder_folder() / VOCABULARY
    return SentencePieceProcessor(model_file=str(path)), Vocabulary(path)


@pytest.mark.parametrize("text", TEXTS)
def test_the_cut_down_model_splits_as_the_whole_one_does(models, text):
    whole, vocabulary = models
    small, ids = vocabulary.model_for([text])
    assert [ids[token] for token in small.encode(text)] == whole.encode(text)
