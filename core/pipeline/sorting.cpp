#include "pipeline/sorting.h"

#include "base/translation.h"
#include "base/words.h"
#include "compute/sort/sorter.h"
#include "compute/try.h"
#include "pipeline/scoring.h"
#include "results/groups.h"
#include "results/sortresults.h"

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Gives the run each class that has a readable pick, and `input` their targets and boxes.
void takeClasses(const LearnRequest& request, SortInput& input, Run& run)
{
    const SortLabels& labels = request.sortLabels;
    std::vector<qsizetype> learned;
    for (qsizetype k = 0; k < labels.classes.size(); ++k) {
        const auto picks = std::ranges::count_if(run.picks, [&](const RunImage& example) {
            return labels.classes[k].marks.value(example.item).label == Label::Positive;
        });
        if (picks > 0) {
            learned.push_back(k);
            run.sort.classes << ClassResult{labels.classes[k].name, picks};
        }
    }
    input.targets = Matrix::zeros(run.picks.size(), std::ssize(learned));
    input.boxes.resize(learned.size());
    run.pickCount = run.negativeCount = 0;
    for (const PickIndex example : run.picks.indices()) {
        const ItemId item = run.picks[example].item;
        for (std::size_t column = 0; column < learned.size(); ++column) {
            const Mark mark = labels.markFor(item, learned[column]);
            input.targets.row(example)[column] =
                isAnswer(mark.label) ? static_cast<float>(std::to_underlying(mark.label))
                                     : kNoTarget;
            if (auto boxes = boxesToLearn(request, item, mark); !boxes.empty()) {
                input.boxes[column][example] = std::move(boxes);
            }
        }
        ++(labels.overallLabel(item) == Label::Positive ? run.pickCount : run.negativeCount);
    }
}

void recordSorted(Sorted sorted, const TrainingSet& set, Run& run)
{
    const qsizetype classes = run.sort.classes.size();
    run.classLogits.fill(NAN, run.images.size() * classes);
    for (const ImageIndex i : run.images.indices()) {
        if (const Row row = set.rowOf[i]; row.isValid()) {
            std::ranges::copy(sorted.logits.row(row), run.classLogits.begin() + i * classes);
            if (!sorted.peaks.empty()) {
                run.images[i].peak =
                    inWholeImage(sorted.peaks[row], run.settings.encoder.preparation.crop);
            }
        }
    }
    for (auto&& [one, estimate] : std::views::zip(run.sort.classes, sorted.cuts)) {
        one.prior = estimate.prior;
        one.cut = estimate.cut;
    }
    for (const auto& [size, rows] : sorted.clusters) {
        UnnamedCluster& cluster = run.clusters.emplaceBack(size);
        for (const std::int64_t row : rows) {
            cluster.members << set.imageOf[row];
        }
    }
    run.model = std::move(sorted.model);
    run.patchModel = std::move(sorted.patchModel);
    run.training.approximate = sorted.search == Search::Approximate;
    run.training.poolSample = sorted.learnedFrom < set.input.pool.rows() ? sorted.learnedFrom : 0;
}

void warnOfThinClasses(const SortLabels& labels, Run& run)
{
    QStringList without;
    QStringList thin;
    for (const ClassLabels& one : labels.classes) {
        QList<RunImage> picks = run.picks;
        picks.removeIf([&](const RunImage& pick) {
            return one.marks.value(pick.item).label != Label::Positive;
        });
        if (const qint64 groups = countGroups(picks); groups < kMinPicksToHoldOut) {
            (groups == 0 ? without : thin) << u"“%1”"_s.arg(one.name);
        }
    }
    if (!without.isEmpty()) {
        run.warn("no_picks",
                 kindred::tr("Without a pick, and so left out: %1.").arg(without.join(u", "_s)));
    }
    if (!thin.isEmpty()) {
        run.warn("few_picks",
                 kindred::tr(
                     "With picks from fewer than three images or groups, and so a rough guess: %1.")
                     .arg(thin.join(u", "_s)));
    }
}

} // namespace

Result<> sortRun(const LearnRequest& request, const TrainingSet& set, const Job& job, Run& run)
{
    job.report({kindred::tr("Sorting")});
    SortInput input{set.input, {}, {}, request.sortLabels.overlap};
    takeClasses(request, input, run);
    TRY_ASSIGN(Sorted sorted, sortImages(input, job.stop));
    recordSorted(std::move(sorted), set, run);
    warnOfThinClasses(request.sortLabels, run);
    run = withoutFocus(std::move(run));
    return {};
}

} // namespace kindred
