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

/// A run's `model` and `patchModel`, in one piece.
QByteArray encodeModels(const RunScores& run);
void decodeModels(const QByteArray& cbor, RunScores& run);

/// JSON, or a null string if there are none.
QString encodeBoxes(const QList<Box>& boxes);
QList<Box> decodeBoxes(const QString& json);

} // namespace kindred
