#pragma once

// How a run is written into a project. docs/formats.md describes it.

#include "project/run.h"

#include <QJsonObject>

namespace kindred {

QJsonObject toJson(const RunSettings& settings);
/// What `json` lacks is the default of `task`.
RunSettings settingsFrom(const QJsonObject& json, Task task);

/// Everything but the id, the threshold, the model and what grows with the images.
QByteArray encodeSummary(const Run& run);
Run decodeSummary(const QByteArray& json);

QByteArray encodeModel(const Model& model);
Model decodeModel(const QByteArray& cbor);

} // namespace kindred
