#pragma once

#include "base/errors.h"

#include <QJsonObject>

namespace kindred {

/// Reads a file of labels or boxes that holds one JSON object.
Result<QJsonObject> readJsonFile(const QString& file);

} // namespace kindred
