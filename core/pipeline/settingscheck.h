#pragma once

#include "methods/methodregistry.h"
#include "results/run.h"

namespace kindred {

/// Reads a value for `RunSettings::falseFlags`, typed as `parseShare` takes it.
Result<double> parseFalseFlags(const QString& text);

/// Finds the mistakes in `settings` that show before any work. An option that would do nothing is
/// one.
Result<> checkSettings(const RunSettings& settings, const MethodRegistry& methods);

/// The same for what Sort cannot do.
Result<> checkSortSettings(const RunSettings& settings);

/// Stored settings may hold such options, and give the same result without them.
RunSettings withoutIgnoredOptions(RunSettings settings, const MethodRegistry& methods);

/// The encoder that a method takes when none is named.
QString usualEncoderFor(const Method& method, Task task);

/// Whether Find has a use for patches under these settings.
bool learnsFromPatches(const Method& method, const RunSettings& settings);

} // namespace kindred
