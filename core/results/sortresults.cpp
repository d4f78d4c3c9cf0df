#include "results/sortresults.h"

#include "compute/metrics/metrics.h"
#include "compute/sort/contest.h"

#include <QSet>

#include <numeric>
#include <ranges>

namespace kindred {
namespace {

/// The logit of an image that a class cannot have.
constexpr float kRuledOut = -1e4;

std::span<const float> classLogitsOf(const Run& run, ImageIndex image)
{
    return std::span(run.classLogits)
        .subspan(image * run.sort.classes.size(), run.sort.classes.size());
}

/// Gives each scored image the logit that `logitOf` makes of its classes' logits.
template <typename LogitOf>
void fillLogits(Run& run, const LogitOf& logitOf)
{
    std::vector<float> cuts;
    std::ranges::transform(std::as_const(run.sort.classes), std::back_inserter(cuts),
                           &ClassResult::cutLogit);
    QList<float> logits(run.images.size());
    std::vector<float> row(cuts.size());
    for (const ImageIndex i : run.images.indices()) {
        std::ranges::copy(classLogitsOf(run, i), row.begin());
        if (!run.sort.overlap) {
            contest(row, cuts);
        }
        logits[i] = std::isnan(row.front()) ? NAN : logitOf(row, cuts);
    }
    run.logits = logits;
}

void showClass(const ClassResult& one, Run& run)
{
    run.threshold = one.threshold;
    run.ownThreshold = one.ownThreshold;
    run.prior = one.prior;
    run.findResult().cut = one.cut;
}

/// The names that the run has, as it spells them, or the empty name if there are none.
QStringList amongClasses(const Run& run, const QStringList& names)
{
    QStringList known;
    for (const QString& name : names) {
        if (const qsizetype k = run.sort.indexOf(name); k >= 0) {
            known << run.sort.classes[k].name;
        }
    }
    return known.isEmpty() ? QStringList{QString()} : known;
}

} // namespace

Run focusedOn(Run run, const QString& name)
{
    const qsizetype k = run.sort.focus = run.sort.indexOf(name);
    fillLogits(run, [k](std::span<const float> row, std::span<const float>) {
        return k < 0 ? kRuledOut : row[k];
    });
    showClass(run.sort.classes.value(k), run);
    const qsizetype labeled = run.sortLabels.indexOf(name);
    run.marks = labeled < 0 ? Marks() : run.sortLabels.marksFor(labeled);
    return run;
}

Run withoutFocus(Run run)
{
    run.sort.focus = -1;
    fillLogits(run, [](std::span<const float> row, std::span<const float> cuts) {
        return std::ranges::max(std::views::zip_transform(std::minus(), row, cuts));
    });
    showClass({.name = {}, .prior = Prior::given(positiveRate(run.logits, 0.5))}, run);
    run.marks = run.sortLabels.overallMarks();
    return run;
}

void keepMovedThresholds(const RunSummary& earlier, Run& run)
{
    if (!run.isSort()) {
        run.threshold = earlier.threshold == earlier.ownThreshold || earlier.isSort()
                            ? run.threshold
                            : earlier.threshold;
        return;
    }
    for (const ClassResult& old : earlier.sort.classes) {
        if (const qsizetype k = run.sort.indexOf(old.name);
            k >= 0 && old.threshold != old.ownThreshold) {
            run.sort.classes[k].threshold = old.threshold;
        }
    }
}

ClassDecider::ClassDecider(const Run& run, const SortLabels& labels)
    : m_run(&run), m_labels(&labels)
{
    const QStringList labeled = labels.names();
    for (const ClassResult& one : run.sort.classes) {
        m_cuts.push_back(one.cutLogit());
        m_labelIndices.push_back(labeled.indexOf(one.name, 0, Qt::CaseInsensitive));
    }
}

QStringList ClassDecider::names() const
{
    QStringList all = m_labels->names();
    for (const auto& [one, index] : std::views::zip(m_run->sort.classes, m_labelIndices)) {
        if (index < 0) {
            all << one.name;
        }
    }
    return all;
}

std::vector<float> ClassDecider::contestOf(ImageIndex image, ItemId labeled) const
{
    const auto own = classLogitsOf(*m_run, image);
    std::vector<float> logits(own.begin(), own.end());
    for (auto&& [logit, index] : std::views::zip(logits, m_labelIndices)) {
        if (index >= 0 && isAnswer(m_labels->classes[index].marks.value(labeled).label)) {
            logit = kRuledOut;
        }
    }
    if (!m_run->sort.overlap) {
        contest(logits, m_cuts);
    }
    return logits;
}

std::vector<float> ClassDecider::logitsOf(ImageIndex image) const
{
    return contestOf(image, {});
}

std::vector<float> ClassDecider::marginsOf(ImageIndex image) const
{
    std::vector<float> margins = logitsOf(image);
    std::ranges::transform(margins, m_cuts, margins.begin(), std::minus());
    return margins;
}

Decision ClassDecider::decide(ItemId item, ImageIndex image) const
{
    Decision decision{m_labels->picksOf(item), m_labels->overallLabel(item) != Label::None};
    if (!image.isValid() || !m_run->isSort() || (decision.byPerson && !m_run->sort.overlap)) {
        return decision;
    }
    const std::vector<float> logits = contestOf(image, item);
    for (qsizetype k = 0; k < std::ssize(logits); ++k) {
        if (logits[k] >= m_cuts[k] && (m_run->sort.overlap || decision.classes.isEmpty())) {
            const qsizetype index = m_labelIndices[k];
            decision.classes << (index < 0 ? m_run->sort.classes[k].name
                                           : m_labels->classes[index].name);
            decision.byPerson = false;
        }
    }
    return decision;
}

QList<CloseCalls> closeCallsOf(const Run& run, const SortLabels& labels)
{
    const QList<ClassResult>& classes = run.sort.classes;
    if (run.sort.overlap || classes.size() < 2) {
        return {};
    }
    std::vector<float> cuts;
    std::ranges::transform(classes, std::back_inserter(cuts), &ClassResult::cutLogit);
    std::map<std::pair<qsizetype, qsizetype>, std::multimap<float, ImageIndex>> byPair;
    for (const ImageIndex i : run.images.indices()) {
        const auto logits = classLogitsOf(run, i);
        const auto marginOf = [&](qsizetype k) { return logits[k] - cuts[k]; };
        std::array<qsizetype, 2> best{};
        std::ranges::partial_sort_copy(std::views::iota(qsizetype{0}, classes.size()), best,
                                       std::greater(), marginOf, marginOf);
        if (marginOf(best[1]) >= 0 && labels.overallLabel(run.images[i].item) == Label::None) {
            byPair[std::minmax(best[0], best[1])].emplace(marginOf(best[0]) - marginOf(best[1]), i);
        }
    }
    QList<CloseCalls> pairs;
    for (const auto& [pair, images] : byPair) {
        const auto closestFirst = images | std::views::values;
        pairs << CloseCalls{classes[pair.first].name,
                            classes[pair.second].name,
                            {closestFirst.begin(), closestFirst.end()}};
    }
    std::ranges::stable_sort(pairs, std::greater(),
                             [](const CloseCalls& calls) { return calls.images.size(); });
    return pairs;
}

QMap<QString, qint64> countClasses(const Run& run, const SortLabels& labels)
{
    const ClassDecider decider(run, labels);
    QMap<QString, qint64> counts;
    for (const ImageIndex i : run.images.indices()) {
        if (run.images[i].problem.isEmpty()) {
            const QStringList classes = decider.decide(run.images[i].item, i).classes;
            for (const QString& name : classes.isEmpty() ? QStringList{QString()} : classes) {
                ++counts[name];
            }
        }
    }
    return counts;
}

std::optional<Interval> rangeOfClass(const Run& run, const QString& name)
{
    const ClassResult one = run.sort.classes.value(run.sort.indexOf(name));
    if (!one.cut) {
        return std::nullopt;
    }
    const auto scored = static_cast<double>(
        std::ranges::count_if(run.images, &SharedText::isEmpty, &RunImage::problem));
    // Picks from outside the pool are no part of its count.
    const auto picked =
        static_cast<double>(std::ranges::count_if(run.images, [&](const RunImage& image) {
            return image.picked && run.sortLabels.picksOf(image.item).contains(one.name);
        }));
    return Interval{one.prior.value * scored,
                    std::min(std::round(one.prior.value * scored),
                             std::max(picked, std::round(one.prior.low * scored))),
                    std::round(one.prior.high * scored)};
}

std::optional<SortQuality> measureSort(const Run& run, const SortLabels& labels,
                                       const QHash<ItemId, QStringList>& truth)
{
    struct Counts {
        double both = 0;
        double actual = 0;
        double given = 0;
    };
    const ClassDecider decider(run, labels);
    const Items all = labels.items();
    const QSet<ItemId> labeled(all.begin(), all.end());
    SortQuality quality;
    QMap<QString, Counts> counts;
    for (const ImageIndex i : run.images.indices()) {
        const RunImage& image = run.images[i];
        if (!image.problem.isEmpty() || image.picked || labeled.contains(image.item) ||
            !truth.contains(image.item)) {
            continue;
        }
        ++quality.images;
        const QStringList given = amongClasses(run, decider.decide(image.item, i).classes);
        for (const QString& name : given) {
            ++counts[name].given;
        }
        for (const QString& name : amongClasses(run, truth[image.item])) {
            ++counts[name].actual;
            counts[name].both += given.contains(name) ? 1 : 0;
            ++quality.confusion[name][given.contains(name) ? name : given.first()];
        }
    }
    for (const ClassResult& one : run.sort.classes) {
        if (const auto [both, actual, given] = counts.value(one.name); actual + given > 0) {
            quality.classes << SortQuality::OfClass{
                one.name, std::llround(actual), both / std::max(1.0, given),
                both / std::max(1.0, actual), 2 * both / (actual + given)};
            quality.macroF1 += quality.classes.last().f1;
        }
    }
    quality.macroF1 /= static_cast<double>(std::max<qsizetype>(1, quality.classes.size()));
    return quality.classes.isEmpty() ? std::nullopt : std::optional(quality);
}

} // namespace kindred
