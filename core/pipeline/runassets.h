#pragma once

// What a run needs from outside its project: the encoder's weights, and its images' features.

#include "compute/features.h"
#include "features/featuresource.h"
#include "models/modelfolder.h"

namespace kindred {

/// The run's encoder, as near as this machine can run it.
EncoderChoice encoderChoiceOf(const Run& run);

/// The same with its weights, and without patches. Fails if they are no longer those that the run
/// used.
Result<ResolvedEncoder> encoderOf(const Run& run, const Job& job);

/// Embeds those of `images` that the cache lacks. Gives what became of each, as its file is now.
Result<QList<EmbeddedFile>> embedMissing(FeatureSource& source, const QList<RunImage>& images,
                                         const Job& job);

/// Hands `use` a row for each image. What the cache has lost is embedded again, unless the file has
/// changed. An image with no hash is taken as it is now.
Result<> withFeaturesOf(const Run& run, const QList<RunImage>& images, const Job& job,
                        const std::function<Result<>(const Features&, const FeatureSource&)>& use);

constexpr QLatin1StringView
    kNoModelOfImported("A model scores new pictures with its own encoder, so there is none to "
                       "export for features from a file.");

constexpr QLatin1StringView kNoModelOfDetections(
    "These scores are a detector's, and no model has been learned yet. Pick some images first.");

/// Fails if the encoder's weights are no longer those that the run used.
Result<SavedModel> savedModelOf(const Run& run, const Job& job);

} // namespace kindred
