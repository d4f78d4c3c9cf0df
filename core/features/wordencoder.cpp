#include "features/wordencoder.h"

#include "base/errors.h"
#include "base/words.h"
#include "features/encoderchoice.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <sentencepiece_processor.h>

using namespace Qt::StringLiterals;

namespace kindred {

Result<WordEncoder> WordEncoder::load(const PretrainedModel& pretrained)
{
    if (!pretrained.readsWords()) {
        return misuse("This encoder cannot read words. Use %1, or another SigLIP model.",
                      kWordEncoder);
    }
    const QDir folder = QFileInfo(pretrained.weightsPath).dir();
    WordEncoder encoder;
    encoder.m_firstSiglip = folder.exists(kT5TokenizerFile);
    const QString path =
        folder.filePath(encoder.m_firstSiglip ? kT5TokenizerFile : kGemmaTokenizerFile);
    const auto tokenizer = std::make_shared<sentencepiece::SentencePieceProcessor>();
    if (!tokenizer->Load(QFile::encodeName(path).toStdString()).ok()) {
        return fail("%1 has no sound %2 or %3, so it cannot read words.", folder.path(),
                    kGemmaTokenizerFile, kT5TokenizerFile);
    }
    encoder.m_tokenizer = tokenizer;
    TRY_ASSIGN(encoder.m_file, openSafetensors(pretrained.weightsPath));
    auto tower = TextTower::load(encoder.m_file.tensors, pretrained.textHeads);
    if (!tower) {
        return fail("%1 cannot be used: %2", pretrained.weightsPath, messageOf(tower.error()));
    }
    encoder.m_tower = std::move(*tower);
    return encoder;
}

Result<std::vector<int>> WordEncoder::tokensOf(const QString& text) const
{
    static const QRegularExpression punctuation(u"[!-/:-@[-`{-~]"_s);
    QString plain = text.normalized(QString::NormalizationForm_C).toLower();
    if (m_firstSiglip) {
        plain.remove(punctuation);
    }
    std::vector<int> tokens = m_tokenizer->EncodeAsIds(plain.simplified().toStdString());
    if (tokens.empty()) {
        return misuse("\"%1\" has no words.", text);
    }
    if (std::ssize(tokens) >= m_tower.length()) {
        return misuse(
            "The words make %1 tokens, and the encoder takes %2 at most. Say it more briefly.",
            countText(std::ssize(tokens)), countText(m_tower.length() - 1));
    }
    tokens.push_back(m_tokenizer->eos_id());
    tokens.resize(m_tower.length(), m_firstSiglip ? m_tokenizer->eos_id() : m_tokenizer->pad_id());
    return tokens;
}

Result<std::vector<float>> WordEncoder::embed(const QString& text) const
{
    TRY_ASSIGN(const std::vector<int> tokens, tokensOf(text));
    return m_tower.embed(tokens);
}

} // namespace kindred
