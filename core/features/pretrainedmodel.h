#pragma once

#include "compute/result.h"
#include "encoders/vit/vitconfig.h"
#include "features/hub.h"
#include "features/safetensors.h"

#include <QJsonObject>

namespace kindred {

/// A pretrained model on this machine.
struct PretrainedModel {
    QString weightsPath;
    /// SHA-256 of the weights, in hex.
    QByteArray hash;
    /// Set to read the last block with both poolings.
    VitConfig config;
    /// The keys of its config.json that `config` was read from, and any unusual `image_mean` and
    /// `image_std`.
    QJsonObject description;
    /// The heads of its text tower, if it `readsWords`.
    int textHeads = 0;
    /// What the names of its tensors start with, where it shares a file with another model.
    std::string tensorPrefix{};

    bool readsWords() const { return config.family == VitFamily::Siglip; }
    /// For a run that was made with the family's means and deviations.
    void useUsualNormalization();
};

/// Its tensors, under the names that transformers gives them.
Result<TensorFile> openWeights(const PretrainedModel& pretrained);

/// The shape in a `description`, which came from the file `path`.
Result<VitConfig> configFrom(const QJsonObject& description, const QString& path);

/// The name of `source` is a folder with config.json and model.safetensors, or a Hugging Face name.
Result<PretrainedModel> findPretrainedModel(const HubModel& source, const Job& job);

/// Whether `source` is a folder or has the form owner/name.
bool isPretrainedSource(const QString& source);

} // namespace kindred
