#include "pipeline/savedscoring.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "pipeline/embed.h"
#include "pipeline/scoring.h"
#include "results/sortresults.h"

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Lowers the logits of the images that are unlike all that a Find or Sort model was trained on.
Result<> holdBack(const SavedModel& model, const FeatureSource& source,
                  const ImageIndices& readable, const Job& job, Matrix& logits, Run& run)
{
    TRY_ASSIGN(const Matrix ceilings, outputsFor(model.guard, source, readable, job, run));
    for (std::int64_t row = 0; row < logits.rows; ++row) {
        run.findResult().heldBack += ceilings.values[row] < 0 ? 1 : 0;
        for (float& logit : logits.row(row)) {
            logit = std::min(logit, ceilings.values[row]);
        }
    }
    if (run.findResult().heldBack > 0) {
        run.warn("held_back", kindred::tr("The model held back on %1, which %2 unlike all that it "
                                          "was trained on. None of those is predicted wanted.")
                                  .arg(countText(run.findResult().heldBack, u"image"_s),
                                       run.findResult().heldBack == 1 ? u"is"_s : u"are"_s));
    }
    return {};
}

} // namespace

Result<SavedModel> modelFor(const ApplyRequest& request, const Job& job)
{
    TRY_ASSIGN(SavedModel model, readModel(request.model, job));
    if (request.detail == Detail::Patches && model.patches.empty()) {
        return misuse("%1 has not learned from patches, so it cannot look at them.", request.model);
    }
    if (request.detail == Detail::Whole && !model.patches.empty()) {
        if (!model.sort.classes.isEmpty()) {
            return misuse("%1 sorts by patches, and cannot do without them.", request.model);
        }
        model.patches = {};
        model.settings.encoder.settings.erase("tiles");
        // Find's threshold is for the joined score. Its head alone is cut at a half.
        model.threshold = model.settings.task == Task::Find ? 0.5 : model.threshold;
    }
    return model;
}

Result<ResolvedEncoder> encoderFor(const SavedModel& model, const ApplyRequest& request)
{
    ResolvedEncoder encoder = model.shape();
    // Features in int8 lie too far from all others to stand in for them, and only a CPU makes them.
    const bool inBytes = model.precision.toStdString() == nameOf(Precision::Int8);
    encoder.device = inBytes && request.precision == "auto" ? Device::Cpu : request.device;
    TRY_ASSIGN(encoder.precision, request.precision == "auto"
                                      ? nearestPrecision(model.precision, encoder.device)
                                      : choosePrecision(request.precision, encoder.device));
    if (model.settings.task == Task::Drift && inBytes != (encoder.precision == Precision::Int8)) {
        return misuse("The model's reference was embedded in %1, so a batch in %2 would look "
                      "shifted. Leave out the option precision, or train again in %2.",
                      model.precision, QString::fromUtf8(nameOf(encoder.precision)));
    }
    encoder.pretrained.config.patches = !model.patches.empty();
    return encoder;
}

Run newRun(const SavedModel& model, const ApplyRequest& request, const QString& root,
           const FeatureSource& source)
{
    Run run;
    run.taskId = request.taskId;
    run.started = QDateTime::currentDateTimeUtc();
    run.settings = model.settings;
    run.settings.encoder.device = source.encoder()->device;
    run.settings.encoder.preparation = source.encoder()->preparation;
    run.featureKey = source.key();
    run.settings.encoder.detail = request.detail;
    run.detail = model.patches.empty() ? DetailOutcome::Whole : DetailOutcome::Patches;
    run.pickCount = model.examples;
    run.threshold = run.ownThreshold = model.threshold;
    run.settings.groupBy = request.groupBy.value_or(model.settings.groupBy);
    run.settings.falseFlags = request.falseFlags.value_or(model.settings.falseFlags);
    run.poolFolder = root;
    run.applied = {model.folder, model.id};
    run.sort = model.sort;
    run.taskId = run.isSort() ? TaskId::Sort : run.taskId;
    if (model.settings.task == Task::Drift) {
        run.taskId = std::min(request.taskId, TaskId::Drift);
        run.result = DriftResult();
        if (run.featureKey.precision != model.precision) {
            run.warn("other_precision",
                     kindred::tr("The reference was embedded in %1 and this batch in %2. In a very "
                                 "large batch, that alone can show as drift.")
                         .arg(model.precision, run.featureKey.precision));
        }
    }
    return run;
}

Result<> scoreBatch(const SavedModel& model, const FeatureSource& source, const Job& job, Run& run)
{
    ImageIndices readable;
    for (const ImageIndex i : run.images.indices()) {
        if (run.images[i].problem.isEmpty()) {
            readable << i;
        }
    }
    if (readable.isEmpty()) {
        return noneReadable(run.poolFolder, run.images.first().item.path(),
                            run.images.first().problem.text());
    }
    TRY_ASSIGN(Matrix logits, outputsFor(model.head, source, readable, job, run));
    if (!run.isDrift() && !model.patches.empty()) {
        TRY_ASSIGN(logits, joinedWithHeats(logits, model.patches, source, readable, job, run));
    }
    // Drift's guard is left to the caller, which can flag at another rate.
    if (!run.isDrift() && !model.guard.empty()) {
        TRY(holdBack(model, source, readable, job, logits, run));
    }
    QList<float>& all = run.isSort() ? run.classLogits : run.logits;
    all.fill(NAN, run.images.size() * logits.cols);
    for (std::int64_t row = 0; row < logits.rows; ++row) {
        std::ranges::copy(logits.row(row), all.begin() + readable[row] * logits.cols);
    }
    if (run.isSort()) {
        run = withoutFocus(std::move(run));
    }
    return {};
}

} // namespace kindred
