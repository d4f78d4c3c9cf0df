#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/peer.h"
#include "bench/scenes.h"
#include "project/classlists.h"
#include "results/predictions.h"
#include "results/sortresults.h"
#include "session/queues.h"

#include <QTemporaryFile>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSortSeeds = 10;
constexpr qsizetype kPicksOfClass = 5;
constexpr qsizetype kNamedClasses = 5;
constexpr int kAskingRounds = 5;
constexpr qsizetype kAskedInRound = 10;

enum SortColumn : std::uint8_t {
    OfSort,
    OfWhole,
    OfFind,
    OfFindWithNegatives,
    OfLogistic,
    AfterAnswers,
    RangeHolds,
    SortColumns
};

/// One draw of classes and picks, and the images that the result is measured on.
struct SortTrial {
    SceneImages pool;
    SortLabels labels{};
    QHash<ItemId, QStringList> truth{};
};

/// Where a set has sequences, a class's picks come from as few as possible, or if `spread`
/// one from each of all but one. Those sequences are not measured.
Result<SortTrial> drawSortTrial(const SceneImages& images, QStringList names, bool spread, int seed)
{
    std::mt19937_64 random(seed);
    if (names.isEmpty()) {
        std::ranges::transform(images, std::back_inserter(names),
                               [](const SceneImage& image) { return image.classes.first(); });
        names.removeDuplicates();
        std::ranges::shuffle(names, random);
        names.resize(kNamedClasses);
    }
    SortTrial trial{images};
    TRY_ASSIGN(trial.labels, withClasses({}, names, nullptr));
    QSet<QString> seen;
    for (ClassLabels& one : trial.labels.classes) {
        SceneImages members = shuffled(SceneClass{{}, one.name}.select(images), random);
        const QString sequence = members.first().camera;
        std::ranges::stable_partition(
            members, [&](const SceneImage& image) { return image.camera == sequence; });
        if (spread) {
            QSet<QString> taken;
            members.removeIf([&](const SceneImage& image) {
                const bool known = taken.contains(image.camera);
                taken << image.camera;
                return known;
            });
            members.removeLast();
        }
        members = members.mid(0, kPicksOfClass);
        one.marks = picksAt(itemsOf(members));
        for (const SceneImage& pick : std::as_const(members)) {
            seen << pick.camera;
        }
    }
    for (const SceneImage& image : images) {
        if (trial.labels.picksOf(image.item).isEmpty() &&
            (image.camera.isEmpty() || !seen.contains(image.camera))) {
            trial.truth.insert(image.item, image.classes);
        }
    }
    return trial;
}

double macroF1Of(const Run& run, const SortLabels& labels, const SortTrial& trial)
{
    return measureSort(run, labels, trial.truth).value_or(SortQuality()).macroF1;
}

/// Of the runs that predict an image, the one with the highest score gives it its class. `sorted`
/// is a run of Sort on the trial, whose scores are replaced.
Result<double> macroF1OfFind(Run sorted, const SortTrial& trial, bool withNegatives,
                             SceneRunner& runner)
{
    const qsizetype classes = trial.labels.classes.size();
    for (qsizetype k = 0; k < classes; ++k) {
        TRY_ASSIGN(const Run run,
                   runner.find(itemsOf(trial.pool), withNegatives ? trial.labels.marksFor(k)
                                                                  : trial.labels.classes[k].marks));
        for (const ImageIndex i : run.images.indices()) {
            sorted.classLogits[i * classes + k] =
                run.logits[i] - static_cast<float>(logitOf(run.threshold));
        }
    }
    return macroF1Of(sorted, trial.labels, trial);
}

Result<double> macroF1OfPeer(const SortTrial& trial, SceneRunner& runner, Peer& peer)
{
    TRY_ASSIGN(const auto catalog, runner.catalogOf(itemsOf(trial.pool)));
    TRY_ASSIGN(const EmbedOutcome embedded, EmbedOutcome::of(*catalog));
    const Matrix features = embedded.features.matrix();
    QTemporaryFile file;
    if (!file.open() ||
        file.write(QByteArrayView(std::as_bytes(std::span(features.values))).toByteArray()) < 0 ||
        !file.flush()) {
        return fail("Cannot write %1.", file.fileName());
    }
    QJsonArray classes;
    QJsonArray picks;
    QJsonArray measured;
    for (const auto& [row, image] : std::views::enumerate(trial.pool)) {
        classes << trial.labels.indexOf(image.classes.first());
        if (trial.truth.contains(image.item)) {
            measured << qint64{row};
        } else if (!trial.labels.picksOf(image.item).isEmpty()) {
            picks << qint64{row};
        }
    }
    TRY_ASSIGN(const QJsonObject reply, peer.ask({{u"features"_s, file.fileName()},
                                                  {u"parts"_s, catalog->source->shape().parts},
                                                  {u"classes"_s, classes},
                                                  {u"picks"_s, picks},
                                                  {u"measured"_s, measured}}));
    return reply["macro_f1"_L1].toDouble();
}

/// Answers the first images of the queue Ask, round by round.
Result<double> macroF1AfterAnswers(Run run, const SortTrial& trial, SceneRunner& runner)
{
    SortLabels labels = trial.labels;
    for (int round = 0; round < kAskingRounds; ++round) {
        const GallerySnapshot snapshot{.roots = {u"/"_s},
                                       .pool = {},
                                       .labels = {},
                                       .referenceFolders = {},
                                       .ranking = Ranking::of(run),
                                       .catalog = {},
                                       .dates = {},
                                       .classes = labels};
        for (const ItemId item : askQueue(snapshot).mid(0, kAskedInRound)) {
            const qsizetype k = labels.indexOf(
                std::ranges::find(trial.pool, item, &SceneImage::item)->classes.first());
            labels =
                labels.with(k < 0 ? labels.markingAll({item}, {Label::Negative, Origin::Unsure})
                                  : labels.picking({item}, k, Origin::Unsure));
        }
        TRY_ASSIGN(run, runner.sort(itemsOf(trial.pool), labels));
    }
    return macroF1Of(run, labels, trial);
}

void countRanges(const Run& run, const SortTrial& trial, Mean& holds)
{

    for (const QString& name : trial.labels.names()) {
        const Interval range = rangeOfClass(run, name).value_or(Interval());
        const auto actual = static_cast<double>(SceneClass{{}, name}.select(trial.pool).size());
        holds.count(range.low <= actual && actual <= range.high);
    }
}

Result<> measureSortTrial(const SortTrial& trial, SceneRunner& runner, Peer& peer,
                          QList<Mean>& cells)
{
    TRY_ASSIGN(const Run run, runner.sort(itemsOf(trial.pool), trial.labels));
    cells[OfSort].add(macroF1Of(run, trial.labels, trial));
    countRanges(run, trial, cells[RangeHolds]);
    for (const SortColumn column : {OfFind, OfFindWithNegatives}) {
        TRY_ASSIGN(const double ofFind,
                   macroF1OfFind(run, trial, column == OfFindWithNegatives, runner));
        cells[column].add(ofFind);
    }
    TRY_ASSIGN(const double ofPeer, macroF1OfPeer(trial, runner, peer));
    cells[OfLogistic].add(ofPeer);
    TRY_ASSIGN(const double answered, macroF1AfterAnswers(run, trial, runner));
    cells[AfterAnswers].add(answered);
    runner.setDetail(Detail::Whole);
    TRY_ASSIGN(const Run whole, runner.sort(itemsOf(trial.pool), trial.labels));
    cells[OfWhole].add(macroF1Of(whole, trial.labels, trial));
    runner.setDetail(Detail::Auto);
    return {};
}

} // namespace

Result<BenchReport> benchSort(const Job& job)
{
    SceneRunner runner(job);
    Peer peer(u"logistic.py"_s);
    SceneTable table(
        u"Macro F1 from 5 picks for each class, over 10 draws: of Sort, of Sort with --detail whole, of one Find run for each class, of those with the other picks as negatives, of a logistic regression that is tuned on the answers, and of Sort after 50 answers. Then how often a class's range holds its count."_s,
        {u"sort"_s, u"whole"_s, u"find"_s, u"find_with_negatives"_s, u"logistic"_s,
         u"after_answers"_s, u"range_holds"_s});
    const QString species = u"Agouti Paca White_Tailed_Deer Ocelot Roe_Deer Red_Brocket_Deer"_s;
    for (const auto& [set, names, spread] : {std::tuple{u"eurosat"_s, QString(), false},
                                             {u"cifar10/test"_s, {}, false},
                                             {u"missouri"_s, species, false},
                                             {u"missouri"_s, species, true}}) {
        TRY_ASSIGN(const SceneImages images, sceneImages(set));
        QList<Mean> cells(SortColumns);
        for (int seed = 0; seed < kSortSeeds; ++seed) {
            job.report({set, seed, kSortSeeds});
            TRY_ASSIGN(const SortTrial trial,
                       drawSortTrial(images, names.split(u' ', Qt::SkipEmptyParts), spread, seed));
            TRY(measureSortTrial(trial, runner, peer, cells));
        }
        table.addRow(spread ? set + u", a pick from each sequence"_s : set, cells);
    }
    return table.report();
}

} // namespace kindred
