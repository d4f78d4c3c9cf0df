#pragma once

#include "encoders/encoder.h"
#include "features/featuresource.h"
#include "models/modelfolder.h"
#include "pipeline/apply.h"

namespace kindred {

/// What a saved model makes of one image by itself.
struct StreamImage {
    /// Why it cannot be used. All that follows is then empty.
    QString problem{};
    /// As the model has learned it, without Drift's flag.
    float logit = 0;
    /// In Sort.
    QStringList classes{};
    Spot peak{};
    /// These three are for Drift. The heat is 0 without patches.
    std::vector<float> features{};
    float heat = 0;
    bool inReference = false;
};

/// Scores images that pass by once, as `applySaved` would. It keeps nothing of them, in memory or
/// in the cache.
class StreamScorer {
public:
    /// It does not read the request's batches.
    static Result<StreamScorer> open(const ApplyRequest& request, const Job& job);

    const SavedModel& model() const { return m_model; }
    Result<QList<StreamImage>> score(const QStringList& paths, const Job& job);

private:
    Result<QList<StreamImage>> scoreFew(const QStringList& paths, const Job& job) const;
    Result<> addDriftFacts(const FeatureSource& source, const Run& run, const Job& job,
                           const QList<StreamImage*>& images) const;

    ApplyRequest m_request;
    SavedModel m_model;
    ResolvedEncoder m_encoder;
    /// Null until there is an image.
    std::shared_ptr<const Encoder> m_network;
};

} // namespace kindred
