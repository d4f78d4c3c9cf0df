#pragma once

// Features that a user has made elsewhere: NumPy files, each with a list of its rows' images.

#include "features/featuresource.h"

namespace kindred {

/// The choice of these files in place of an encoder. It works out where the relative paths of each
/// file's list start: in one of `folders`, in the folder above it, or in a folder below it that has
/// the file's name.
Result<EncoderChoice> chooseFeatureFiles(EncoderChoice choice, const QStringList& files,
                                         const QStringList& folders);

/// Reads the files whole. Fails for a wrong shape, a value that is not finite, and a path that is
/// unknown or listed twice. `hashes` must outlive the result.
Result<std::shared_ptr<FeatureSource>> importFeatures(const QList<FeatureFile>& files,
                                                      FileHashes& hashes, const Job& job);

} // namespace kindred
