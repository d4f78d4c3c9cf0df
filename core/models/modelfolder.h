#pragma once

// An exported model's files. docs/models.md describes them.

#include "compute/groups/groups.h"
#include "results/run.h"

namespace kindred {

struct SavedModel {
    /// The task, the method and the encoder, as the user chose them.
    RunSettings settings;
    /// Its hash is that of the pretrained weights, so a model shares their features in the cache.
    PretrainedModel encoder;
    /// The name of the precision that the features had.
    QString precision;
    Model head;
    double threshold = 0.5;
    /// How many picks or reference images it learned from.
    qint64 examples = 0;

    /// In place of the encoder. The head then reads pixels.
    std::optional<PixelNetwork> pixels{};

    /// For Drift: a sample of the reference, in the order of its content hashes.
    Matrix reference{};
    QByteArrayList referenceFingerprints{};
    GroupIds referenceGroups{};
    /// As `Grouping::picksBy`.
    QString referenceGroupedBy{};
    /// Whether Drift's scores are raised for odd images. A model from Kindred 0.1.0 says no.
    bool flagsOddImages = false;
    /// Layers from the encoder's features to a logit. In Find the result is the lower of that and
    /// the head's, and in Drift the higher. There may be none.
    Model guard{};
    /// Empty unless it looks at patches. In Find, the join's logit takes the place of the head's.
    /// In Drift, it takes the place of the guard's.
    PatchModel patches{};
    /// About what new images like the reference score. There may be none.
    std::vector<float> referenceScores{};

    /// Sort's classes, of which it keeps the names and thresholds. The head has a logit for each.
    SortResult sort{};
    /// As in `ResolvedEncoder`.
    std::optional<PretrainedModel> second{};
    /// These two are set by `readModel`. The id is the same for every copy of the folder.
    QString folder{};
    QString id{};

    /// How many logits its head gives.
    qsizetype outputs() const { return std::max<qsizetype>(1, sort.classes.size()); }
    /// Its encoder. The precision and the device are left to the caller.
    ResolvedEncoder shape() const
    {
        return {.pretrained = encoder,
                .pixels = pixels,
                .preparation = settings.encoder.preparation,
                .tilesAcross = settings.encoder.tilesAcross(),
                .second = second};
    }
};

/// Tells a reference image when it comes again. It cannot be looked up, as the content `hash` can.
QByteArray fingerprintOf(const ContentHash& hash);

/// Writes all but the model card into a folder that exists.
Result<> writeModel(const QString& folder, const SavedModel& model, const Job& job);

/// Checks every file against its checksum. The error names the one that is damaged or too new.
Result<SavedModel> readModel(const QString& folder, const Job& job);

/// What a folder's model is for, from model.json alone. Empty if it holds no Kindred model.
std::optional<Task> taskOfModel(const QString& folder);

/// The names of a Sort model's classes, in the same way. Its task is Find.
QStringList classesOfModel(const QString& folder);

} // namespace kindred
