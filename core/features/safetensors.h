#pragma once

#include "compute/result.h"
#include "encoders/vit/vitconfig.h"

#include <QFile>
#include <QJsonObject>

#include <memory>

namespace kindred {

/// A safetensors file, mapped into memory for as long as this or a copy lives.
struct TensorFile {
    Weights tensors;
    /// Its values are strings.
    QJsonObject metadata;
    std::shared_ptr<QFile> file;
};

Result<TensorFile> openSafetensors(const QString& path);

Result<> writeSafetensors(const QString& path, const Weights& tensors, const QJsonObject& metadata);

/// Refuses a file whose header is over the limit, having read eight bytes. Any other passes.
Result<> checkHeaderSize(const QString& path);

} // namespace kindred
