#pragma once

// Pretrained models from the Hugging Face hub, under the same environment variables as its own
// library.

#include "base/job.h"
#include "compute/result.h"

namespace kindred {

constexpr QLatin1StringView kConfigFile("config.json");
constexpr QLatin1StringView kPreprocessorFile("preprocessor_config.json");
constexpr QLatin1StringView kWeightsFile("model.safetensors");
/// The tokenizers of SigLIP 2 and of SigLIP.
constexpr QLatin1StringView kGemmaTokenizerFile("tokenizer.model");
constexpr QLatin1StringView kT5TokenizerFile("spiece.model");
constexpr QLatin1StringView kAboutOtherWeights(
    "Kindred reads neither shards nor .bin files. Load the model with transformers, save it with "
    "save_pretrained(FOLDER, max_shard_size=\"100GB\"), and name that folder as the encoder.");

struct HubModel {
    /// As owner/name.
    QString name;
    QString revision = QStringLiteral("main");
    /// Of the weights, in hex. A model that is pinned so has its family's usual means and
    /// deviations.
    QByteArray sha256{};
};

struct ModelFiles {
    QString folder;
    /// SHA-256 in hex.
    QByteArray weightsHash;
};

/// Brings the model into Kindred's cache once, from the hub's own cache or else by download.
/// `checkConfig` is given the folder when it has all but the weights. Blocks.
Result<ModelFiles> fetchFromHub(const HubModel& model,
                                const std::function<Result<>(const QString& folder)>& checkConfig,
                                const Job& job);

/// Brings the model's tokenizer into the folder that `fetchFromHub` gave, if it has one. Blocks.
Result<> fetchTokenizer(const HubModel& model, const Job& job);

/// Whether weights of the model are on this machine. They are not checked.
bool isDownloaded(const HubModel& model);

} // namespace kindred
