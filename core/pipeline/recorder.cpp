#include "pipeline/recorder.h"

#include "base/translation.h"
#include "pipeline/cautions.h"
#include "pipeline/scoring.h"
#include "pipeline/screening.h"
#include "results/wording.h"

#include <Qt>

#include <cmath>

namespace kindred {
namespace {

/// Enough for a smooth ROC.
constexpr std::size_t kMaxRanks = 1000;

/// Takes the place of a value at the same step.
void plot(Series& series, int step, double value)
{
    if (series.steps.endsWith(step)) {
        series.values.last() = value;
    } else {
        series.steps << step;
        series.values << value;
    }
}

void warnOfTraining(const Trained& trained, const TrainingInput& input, Run& run)
{
    if (input.prior && *input.prior * static_cast<double>(input.pool.rows()) <
                           static_cast<double>(input.picksInPool.size())) {
        run.warn(
            "prior_below_picks",
            kindred::tr("The prior is lower than the share of the pool that is already picked."));
    }
    const QString kept = kindred::tr("The scores are from %1 %2 of %3.")
                             .arg(stepNoun(run))
                             .arg(trained.step.index)
                             .arg(trained.step.last);
    switch (trained.ending) {
    case Ending::Finished:
        break;
    case Ending::Stopped:
        run.warn("stopped", kindred::tr("Training was stopped. ") + kept);
        break;
    case Ending::Collapsed:
        run.warn("collapsed",
                 kindred::tr("Training collapsed: it put the whole pool on one side of 0.5. ") +
                     kept + kindred::tr(" More examples or the default options may help."));
        break;
    case Ending::NotANumber:
        run.warn("nan", kindred::tr("Training turned NaN, so the last good model is kept. ") +
                            kept + kindred::tr(" A lower learning rate may help."));
        break;
    }
}

QStringList aboutSketches(const Run& run)
{
    if (run.settings.encoder.name != kNoEncoder) {
        return {};
    }
    if (run.isDrift()) {
        return {kindred::tr("Without an encoder, the verdict and the share rest on 16 x 16 "
                            "sketches of the images, and miss finer shifts.")};
    }
    return run.prior.source == Prior::Source::Estimated
               ? QStringList{kindred::tr(
                     "Without an encoder, the prior is estimated from 16 x 16 sketches of the "
                     "images, and may be far off. Give it if you know it.")}
               : QStringList();
}

} // namespace

Recorder::Recorder(const TrainingSet& set, Run& run)
    : m_set(&set), m_run(&run), m_sides(set.imageOf.size(), Label::None)
{
}

void Recorder::showScores(const Trained& trained)
{
    const Step& step = trained.step;
    m_run->prior = trained.prior;
    if (trained.verdict) {
        m_run->driftResult().verdict =
            ofWholePool(*trained.verdict, *m_run, m_set->input.pool.rows());
    }
    QList<float> logits(m_set->rowOf.size());
    std::ranges::transform(m_set->rowOf, logits.begin(),
                           [&](Row row) { return row < 0 ? NAN : step.logits[row]; });
    m_run->logits = logits;
    m_run->training.heldOutRanks = step.heldOutRanks;
    m_run->training.heldOutRanks.resize(std::min(kMaxRanks, step.heldOutRanks.size()));
}

void Recorder::addJoins(const Step& step)
{
    const auto imageOf = [this](std::int64_t row) {
        return row < 0 ? ImageIndex() : m_set->imageOf[row];
    };
    for (const Join& join : step.joins) {
        m_sides[join.row] = join.side;
        m_run->history.addEntry({step.index, imageOf(join.row), join.side, imageOf(join.parent),
                                 PickIndex(join.parentPick)});
    }
    if (!m_run->history.entries().isEmpty()) {
        plot(m_run->training.curves[kPositiveBank], step.index,
             std::ranges::count(m_sides, Label::Positive));
        plot(m_run->training.curves[kNegativeBank], step.index,
             std::ranges::count(m_sides, Label::Negative));
    }
}

void Recorder::addStep(const Trained& soFar)
{
    const Step& step = soFar.step;
    Run& run = *m_run;
    if (!step.logits.empty()) {
        showScores(soFar);
    }
    addJoins(step);
    run.training.lastStep = step.last;
    for (const std::string& note : step.notes) {
        run.warn("method_note", QString::fromStdString(note));
    }
    if (run.curve(kPositiveRate).steps.endsWith(step.index)) {
        return;
    }
    if (!m_set->input.resultOnly) {
        run.history.addRound(step.index, run.logits);
    }
    if (!step.logits.empty()) {
        plot(run.training.curves[kPositiveRate], step.index,
             positiveRate(step.logits, run.threshold));
    }
    if (step.spectralEntropy) {
        plot(run.training.curves[kSpectralEntropy], step.index, *step.spectralEntropy);
    }
    for (const auto& [text, value] : step.losses) {
        const QString name = QString::fromStdString(text);
        const auto known = std::ranges::find(run.training.losses, name, &Series::name);
        plot(known == run.training.losses.end() ? run.training.losses.emplaceBack(name) : *known,
             step.index, value);
    }
}

Result<> Recorder::finish(Trained trained)
{
    Run& run = *m_run;
    showScores(trained);
    run.training.ending = trained.ending;
    run.threshold = run.ownThreshold = trained.threshold;
    if (!run.isDrift()) {
        run.findResult().cut = trained.cut;
    }
    if ((run.cut() || run.isDrift()) &&
        run.curve(kPositiveRate).steps.endsWith(trained.step.index)) {
        plot(run.training.curves[kPositiveRate], trained.step.index,
             positiveRate(trained.step.logits, run.threshold));
    }
    const TrainingInput& input = m_set->input;
    run.training.poolSample = trained.learnedFrom < input.pool.rows() ? trained.learnedFrom : 0;
    run.training.referenceSample =
        trained.examplesUsed < input.positives.rows() ? trained.examplesUsed : 0;
    run.training.approximate = trained.step.search == Search::Approximate;
    run.training.stop = trained.step.stop.value_or(
        Stop{trained.step.index, trained.step.index == input.steering.mostStep ? "user" : ""});
    if (!run.isDrift()) {
        addCautions(run, trained);
    }
    warnOfTraining(trained, input, run);
    run.warn("sketches", aboutSketches(run));
    run.model = std::move(trained.step.model);
    if (input.patches) {
        run.patchModel = std::move(trained.patchModel);
        run.detail = run.patchModel.empty() ? DetailOutcome::NoGain : DetailOutcome::Patches;
    }
    for (const ImageIndex i : run.images.indices()) {
        const Row row = m_set->rowOf[i];
        if (row >= 0 && !trained.nearest.empty()) {
            run.images[i].nearest = PickIndex(trained.nearest[row]);
        }
        if (row >= 0 && !trained.peaks.empty()) {
            run.images[i].peak =
                inWholeImage(trained.peaks[row], run.settings.encoder.preparation.crop);
        }
        if (row >= 0 && !trained.groups.empty()) {
            run.images[i].shiftGroup = trained.groups[row];
        }
    }
    return scoreCopies();
}

Result<> Recorder::scoreCopies()
{
    Run& run = *m_run;
    ImageIndices copies;
    for (const ImageIndex i : run.images.indices()) {
        if (RunImage& image = run.images[i]; image.picked && m_set->rowOf[i] < 0) {
            copies << i;
            image.nearest = pickWith(run, image.hash);
        }
    }
    return scoreImages(run.model, *m_set->source, copies, {}, run);
}

} // namespace kindred
