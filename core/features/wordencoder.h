#pragma once

#include "encoders/siglip/texttower.h"
#include "features/pretrainedmodel.h"
#include "features/safetensors.h"

namespace sentencepiece {
class SentencePieceProcessor;
} // namespace sentencepiece

namespace kindred {

/// Takes words to a direction among the features of the same model's images. Safe on any thread.
class WordEncoder {
public:
    /// Fails unless the model has a text tower, and a tokenizer beside its weights.
    static Result<WordEncoder> load(const PretrainedModel& pretrained);

    /// As the model was trained: in lower case, with an end mark, and padded. Fails if the text
    /// gives no token, or more than the tower takes.
    Result<std::vector<int>> tokensOf(const QString& text) const;
    /// It has length 1.
    Result<std::vector<float>> embed(const QString& text) const;

private:
    TensorFile m_file;
    TextTower m_tower;
    std::shared_ptr<const sentencepiece::SentencePieceProcessor> m_tokenizer;
    /// The first SigLIP drops punctuation, and pads with its end mark.
    bool m_firstSiglip = false;
};

} // namespace kindred
