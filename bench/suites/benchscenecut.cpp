#include "bench/scenes.h"

#include "base/errors.h"
#include "compute/audit/audit.h"
#include "compute/audit/plan.h"
#include "results/measures.h"
#include "session/queues.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 5;
constexpr qsizetype kPicks = 10;
constexpr qsizetype kAnswers = 20;
constexpr double kRecallGoal = 0.9;

enum Column : std::uint8_t {
    BestF1,
    Lost,
    LostAfterAnswers,
    Settled,
    PriorHolds,
    RecallReached,
    NothingFound,
    Columns
};

struct ClassList {
    QString set;
    /// The classes that the cut's constants were chosen on, and the others.
    QString tuned;
    QString untouched;
};

std::vector<ClassList> classLists()
{
    return {
        {u"voc"_s, u"aeroplane bicycle bird boat bottle bus car cat chair person"_s,
         u"cow diningtable dog horse motorbike pottedplant sheep sofa train tvmonitor"_s},
        {u"cifar10/test"_s, u"airplane automobile bird cat deer dog frog horse ship truck"_s, {}},
        {u"eurosat"_s, u"AnnualCrop Forest HerbaceousVegetation Highway Industrial"_s,
         u"Pasture PermanentCrop Residential River SeaLake"_s},
        {u"flowers"_s, {}, u"daisy dandelion roses sunflowers tulips"_s},
        {u"missouri"_s, u"!empty"_s, {}},
        {u"tundra"_s, u"!empty"_s, {}},
        {u"bottle"_s, {}, u"!good"_s},
        {u"kolektor"_s, {}, u"crack"_s},
        {u"tiles"_s, {}, u"!Free"_s}};
}

/// The F1 of the best cut of the run's scores, and how much less that of its own is.
std::pair<double, double> bestAndLost(const Run& run, const Labels& truth)
{
    const Quality quality = measureRun(run, truth).value_or(Quality());
    double best = 0;
    for (std::size_t i = 0; i < quality.roc.truePositiveRate.size(); ++i) {
        const double hits =
            quality.roc.truePositiveRate[i] * static_cast<double>(quality.positives);
        const double slips =
            quality.roc.falsePositiveRate[i] * static_cast<double>(quality.negatives);
        best = std::max(best, 2 * hits / (hits + slips + static_cast<double>(quality.positives)));
    }
    return {best, best - quality.f1};
}

/// Answers the Cut tab's questions, a screenful at a time, until it is sure or has had its answers.
Result<Run> answerQuestions(Run run, const Items& pool, Marks marks, const Labels& truth,
                            SceneRunner& runner)
{
    while (marks.size() < kPicks + kAnswers && run.cut() && !run.cut()->settled()) {
        for (const ItemId item : cutQuestions(Ranking::of(run), labelsOf(marks))) {
            marks.insert(item, {truth[item], Origin::Unsure});
        }
        TRY_ASSIGN(auto next, runner.find(pool, marks));
        run = next;
    }
    return run;
}

/// Audits the run with 150 checks, sets the threshold for the goal, and says whether that reaches
/// it.
bool reachesRecall(const Run& run, const Labels& truth, std::uint64_t seed)
{
    const Ranking ranking = Ranking::of(run);
    std::vector<AuditImage> images;
    images.reserve(run.images.size());
    for (const ImageIndex i : run.images.indices()) {
        images.push_back({run.logits[i], run.marks.value(run.images[i].item).label});
    }
    std::vector<std::int64_t> unlabeled;
    std::ranges::copy_if(ranking.images, std::back_inserter(unlabeled),
                         [&](qsizetype i) { return images[i].label == Label::None; });
    const auto above = std::ranges::count_if(
        unlabeled, [&](auto i) { return scoreOf(run.logits[i]) >= run.threshold; });
    AuditPlan plan = AuditPlan::stratify(unlabeled, above, seed);
    plan.draw(150, seed);
    for (int stratum = 0; stratum < std::ssize(plan.strata); ++stratum) {
        for (const std::int64_t i : plan.strata[stratum]) {
            images[i].stratum = stratum;
        }
    }
    for (const std::int64_t i : plan.checks) {
        images[i].label = truth[run.images[i].item];
        images[i].checked = true;
    }
    const double threshold = thresholdForRecall(images, kRecallGoal, false);
    Mean recall;
    for (const ImageIndex i : run.images.indices()) {
        if (truth[run.images[i].item] == Label::Positive) {
            recall.count(images[i].label == Label::Positive || scoreOf(run.logits[i]) >= threshold);
        }
    }
    return recall.percent() >= 100 * kRecallGoal;
}

Result<QList<Mean>> measureClass(const SceneClass& wanted, const SceneImages& images,
                                 SceneRunner& runner)
{
    const Items pool = itemsOf(images);
    const Labels truth = wanted.truth(images);
    QList<Mean> cells(Columns);
    for (int seed = 0; seed < kSeeds; ++seed) {
        std::mt19937_64 random(seed);
        const Marks picks = picksAt(itemsOf(shuffled(wanted.select(images), random)).first(kPicks));
        TRY_ASSIGN(const auto first, runner.find(pool, picks));
        TRY_ASSIGN(const auto last, answerQuestions(first, pool, picks, truth, runner));
        const auto [best, lost] = bestAndLost(first, truth);
        cells[BestF1].add(best);
        cells[Lost].add(lost);
        cells[LostAfterAnswers].add(bestAndLost(last, truth).second);
        cells[Settled].count(last.cut() && last.cut()->settled());
        const double share =
            static_cast<double>(wanted.select(images).size()) / static_cast<double>(images.size());
        cells[PriorHolds].count(last.prior.low <= share && share <= last.prior.high);
        cells[RecallReached].count(reachesRecall(last, truth, seed));
        cells[NothingFound].count(first.foundNothing());
    }
    return cells;
}

void addTo(QList<Mean>& means, const QList<Mean>& cells)
{
    for (qsizetype column = 0; column < Columns; ++column) {
        means[column].add(cells[column].percent() / 100);
    }
}

} // namespace

Result<BenchReport> benchSceneCut(const Job& job)
{
    SceneRunner runner(job);
    SceneTable table(
        u"Find with nothing set, from 10 random picks, in points over 5 seeds. A loss is the F1 of the best cut of the same scores, less that of Kindred's cut. The last four columns count runs. After the answers: the cut was settled, the prior's range held the truth, and a threshold set for a recall of 90% reached it. Before them: nothing was found."_s,
        {u"best_f1"_s, u"lost"_s, u"lost_after_20"_s, u"settled"_s, u"prior_holds"_s,
         u"recall_reached"_s, u"nothing_found"_s});
    QList<Mean> ofAll(Columns);
    QList<Mean> ofUntouched(Columns);
    for (const auto& [set, tuned, untouched] : classLists()) {
        const auto images = sceneImages(set);
        for (const QString& name : (tuned + u' ' + untouched).split(u' ', Qt::SkipEmptyParts)) {
            const SceneClass wanted{set, name};
            job.report({wanted.title()});
            TRY_ASSIGN(const auto cells, images.and_then([&](const SceneImages& all) {
                return measureClass(wanted, all, runner);
            }));
            const bool wasTunedOn = tuned.split(u' ').contains(name);
            table.addRow(wanted.title() + (wasTunedOn ? u" *"_s : QString()), cells);
            addTo(ofAll, cells);
            if (!wasTunedOn) {
                addTo(ofUntouched, cells);
            }
        }
    }
    table.addRow(u"mean"_s, ofAll);
    table.addRow(u"mean without the tuning classes (*)"_s, ofUntouched);
    return table.report();
}

} // namespace kindred
