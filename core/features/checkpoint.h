#pragma once

#include "compute/encoders/vitconfig.h"
#include "compute/result.h"
#include "jobs/job.h"

#include <QJsonObject>

namespace kindred {

/// A pretrained model on this machine.
struct Checkpoint {
    QString weightsPath;
    /// SHA-256 of the weights, in hex.
    QByteArray hash;
    /// Set to read the last block with both poolings.
    VitConfig config;
    /// The keys of its config.json that `config` was read from.
    QJsonObject description;
};

/// The shape in a `description`, which came from the file `path`.
Result<VitConfig> configFrom(const QJsonObject& description, const QString& path);

/// `source` is a folder with config.json and model.safetensors, or a Hugging Face name, which is
/// downloaded into the cache once. If `sha256` is given, downloaded weights must have it.
Result<Checkpoint> findCheckpoint(const QString& source, const QByteArray& sha256, const Job& job);

/// Whether `source` is a folder or has the form owner/name.
bool isCheckpointSource(const QString& source);

} // namespace kindred
