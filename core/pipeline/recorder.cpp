#include "pipeline/recorder.h"

#include "pipeline/cautions.h"
#include "pipeline/scoring.h"
#include "pipeline/screening.h"

#include <Qt>

#include <cmath>

using namespace Qt::StringLiterals;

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
        run.warn("prior_below_picks",
                 u"The prior is lower than the share of the pool that is already picked."_s);
    }
    const QString kept =
        u"The scores are from step %1 of %2."_s.arg(trained.step.index).arg(trained.step.last);
    switch (trained.ending) {
    case Ending::Finished:
        break;
    case Ending::Stopped:
        run.warn("stopped", u"Training was stopped. "_s + kept);
        break;
    case Ending::Collapsed:
        run.warn("collapsed", u"Training collapsed: it put the whole pool on one side of 0.5. "_s +
                                  kept + u" More examples or the default options may help."_s);
        break;
    case Ending::NotANumber:
        run.warn("nan", u"Training turned NaN, so the last good model is kept. "_s + kept +
                            u" A lower learning rate may help."_s);
        break;
    }
}

QStringList aboutSketches(const Run& run)
{
    if (run.settings.encoder.name != kNoEncoder) {
        return {};
    }
    if (run.shift) {
        return {
            u"Without an encoder, the verdict and the share rest on 16 x 16 sketches of the images, and miss finer shifts."_s};
    }
    return run.prior.source == Prior::Source::Estimated
               ? QStringList{u"Without an encoder, the prior is estimated from 16 x 16 sketches of the images, and may be far off. Give it if you know it."_s}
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
        m_run->shift->verdict = ofWholePool(*trained.verdict, *m_run, m_set->input.pool.rows());
    }
    QList<float> logits(m_set->rowOf.size());
    std::ranges::transform(m_set->rowOf, logits.begin(),
                           [&](qsizetype row) { return row < 0 ? NAN : step.logits[row]; });
    m_run->logits = logits;
    m_run->heldOutRanks = step.heldOutRanks;
    m_run->heldOutRanks.resize(std::min(kMaxRanks, step.heldOutRanks.size()));
}

void Recorder::addJoins(const Step& step)
{
    const auto imageOf = [this](std::int64_t row) {
        return static_cast<qint32>(row < 0 ? -1 : m_set->imageOf[row]);
    };
    for (const Join& join : step.joins) {
        m_sides[join.row] = join.side;
        m_run->history.addEntry({step.index, imageOf(join.row), join.side, imageOf(join.parent),
                                 static_cast<qint32>(join.parentPick)});
    }
    if (!m_run->history.entries().isEmpty()) {
        plot(m_run->positiveBank, step.index, std::ranges::count(m_sides, Label::Positive));
        plot(m_run->negativeBank, step.index, std::ranges::count(m_sides, Label::Negative));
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
    run.lastStep = step.last;
    for (const std::string& note : step.notes) {
        run.warn("method_note", QString::fromStdString(note));
    }
    if (run.positiveRate.steps.endsWith(step.index)) {
        return;
    }
    if (!m_set->input.resultOnly) {
        run.history.addRound(step.index, run.logits);
    }
    if (!step.logits.empty()) {
        plot(run.positiveRate, step.index, positiveRate(step.logits, run.threshold));
    }
    if (step.spectralEntropy) {
        plot(run.spectralEntropy, step.index, *step.spectralEntropy);
    }
    for (const auto& [text, value] : step.losses) {
        const QString name = QString::fromStdString(text);
        const auto known = std::ranges::find(run.losses, name, &Series::name);
        plot(known == run.losses.end() ? run.losses.emplaceBack(name) : *known, step.index, value);
    }
}

Result<> Recorder::finish(Trained trained)
{
    Run& run = *m_run;
    showScores(trained);
    run.ending = trained.ending;
    run.threshold = run.ownThreshold = trained.threshold;
    run.cut = trained.cut;
    if (run.cut && run.positiveRate.steps.endsWith(trained.step.index)) {
        plot(run.positiveRate, trained.step.index,
             positiveRate(trained.step.logits, run.threshold));
    }
    const TrainingInput& input = m_set->input;
    run.poolSample = trained.learnedFrom < input.pool.rows() ? trained.learnedFrom : 0;
    run.referenceSample = trained.examplesUsed < input.positives.rows() ? trained.examplesUsed : 0;
    run.approximate = trained.step.search == Search::Approximate;
    run.stop = trained.step.stop.value_or(
        Stop{trained.step.index, trained.step.index == input.steering.mostStep ? "user" : ""});
    if (!run.shift) {
        addCautions(run, trained);
    }
    warnOfTraining(trained, input, run);
    run.warn("sketches", aboutSketches(run));
    run.model = std::move(trained.step.model);
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        const qsizetype row = m_set->rowOf[i];
        if (row >= 0 && !trained.nearest.empty()) {
            run.images[i].nearest = static_cast<qint32>(trained.nearest[row]);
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
    QList<qsizetype> copies;
    for (qsizetype i = 0; i < run.images.size(); ++i) {
        if (RunImage& image = run.images[i]; image.picked && m_set->rowOf[i] < 0) {
            copies << i;
            image.nearest = static_cast<qint32>(pickWith(run, image.hash));
        }
    }
    return scoreImages(run.model, *m_set->embedder, copies, {}, run);
}

} // namespace kindred
