#pragma once

// How a run is written into a project. docs/formats.md describes it.

#include "results/run.h"

#include <QJsonObject>

namespace kindred {

/// The name under which a project stores a question's settings, and its truth.
QString settingFor(TaskId taskId);
QString truthSetting(TaskId taskId);
/// The same for a reference's folders.
QString referenceSetting(TaskId taskId);

QJsonObject toJson(const RunSettings& settings);
/// What `json` lacks is the default of `task`.
RunSettings settingsFrom(const QJsonObject& json, Task task);

/// Everything but the id, the threshold, the model and what grows with the images.
QByteArray encodeSummary(const RunSummary& run);
RunSummary decodeSummary(const QByteArray& json);

/// From little-endian floats. Empty if they do not fill the shape.
Matrix matrixFromBytes(qint64 rows, qint64 cols, QByteArrayView bytes);

QByteArray encodeModel(const Model& model);
Model decodeModel(const QByteArray& cbor);

} // namespace kindred
