#pragma once

// How a run is written into a project. docs/formats.md describes it.

#include "project/run.h"

#include <QJsonObject>

namespace kindred {

QJsonObject toJson(const FindSettings& settings);
FindSettings settingsFrom(const QJsonObject& json);

/// Everything but the id, threshold, model, images and logits.
QByteArray encodeSummary(const Run& run);
Run decodeSummary(const QByteArray& json);

QByteArray encodeModel(const Model& model);
Model decodeModel(const QByteArray& cbor);

} // namespace kindred
