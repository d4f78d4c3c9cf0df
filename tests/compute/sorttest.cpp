#include "support/suite.h"

#include "compute/networks/model.h"
#include "compute/sort/contest.h"
#include "compute/sort/sorter.h"
#include "project/classlists.h"
#include "report/foundboxes.h"
#include "results/sortresults.h"

namespace kindred::test {

/// Sort's mathematics, on clouds of points and on scores that are worked out by hand.
class SortTest : public QObject {
    Q_OBJECT

    static constexpr int kKinds = 6;
    static constexpr int kRows = 600;
    static constexpr int kNamed = 3;

    static int kindOf(std::int64_t row) { return static_cast<int>(row % kKinds); }

    /// Each kind lies far out along an axis of its own.
    static Matrix cloudsOfKinds(unsigned seed)
    {
        std::mt19937 random(seed);
        std::normal_distribution<float> noise;
        Matrix pool = Matrix::zeros(kRows, 32);
        std::ranges::generate(pool.values, [&] { return noise(random); });
        for (std::int64_t row = 0; row < kRows; ++row) {
            pool.row(row)[kindOf(row)] += 8;
        }
        return pool;
    }

    static void addExample(SortInput& input, std::int64_t row,
                           const std::array<float, kNamed>& targets)
    {
        Matrix examples = input.images.positives.matrix();
        input.images.picksInPool[row] = examples.rows;
        examples.append(input.images.pool.matrix().row(row));
        input.images.positives = examples;
        input.targets.append(targets);
    }

    /// With four picks for each of the first three kinds.
    static SortInput inputOn(const Matrix& pool, bool overlap = false)
    {
        SortInput input{{pool, {}}, {}, {}, overlap};
        for (int row = 0; row < 4 * kKinds; ++row) {
            if (kindOf(row) < kNamed) {
                std::array<float, kNamed> targets{};
                targets.fill(overlap ? kNoTarget : 0);
                targets.at(kindOf(row)) = 1;
                addExample(input, row, targets);
            }
        }
        return input;
    }

    static std::int64_t classOf(const Sorted& sorted, std::int64_t row)
    {
        const auto logits = sorted.logits.row(row);
        const auto best = std::ranges::max_element(logits);
        return *best < 0 ? -1 : best - logits.begin();
    }

    static ItemId image(int number) { return ItemId::of(QString("/pool/%1.png").arg(number)); }

    /// A run with the classes fox and deer, and two logits for each image.
    static Run runWith(const QList<float>& logits, bool overlap = false)
    {
        Run run;
        run.sort = {{{"fox"}, {"deer"}}, overlap};
        run.classLogits = logits;
        for (int i = 0; i < logits.size() / 2; ++i) {
            run.images << RunImage{image(i), {}};
        }
        return withoutFocus(run);
    }

private Q_SLOTS:
    void onlyTheClassThatPassesItsCutByMostKeepsIt()
    {
        std::vector<float> logits{3, 5, -1};
        // They pass their cuts by 3, 1 and nothing.
        contest(logits, std::array{0.F, 4.F, 0.F});
        QCOMPARE(logits, (std::vector<float>{2, 2, -4}));

        logits = {-1, -2};
        contest(logits, std::array{0.F, 0.F});
        QCOMPARE(logits, (std::vector<float>{-1, -2}));
    }

    void namedKindsGetTheirClassAndTheOthersNone()
    {
        for (const unsigned seed : {1, 2, 3}) {
            const Matrix pool = cloudsOfKinds(seed);
            const Sorted sorted = sortImages(inputOn(pool)).value();
            const auto wrong = std::ranges::count_if(std::views::iota(0, kRows), [&](int row) {
                return classOf(sorted, row) != (kindOf(row) < kNamed ? kindOf(row) : -1);
            });
            QCOMPARE_LE(wrong, kRows / 30);
            for (const CutEstimate& estimate : sorted.cuts) {
                QVERIFY(estimate.prior.low <= 1.0 / kKinds && 1.0 / kKinds <= estimate.prior.high);
            }
            const Matrix again = applyModel(sorted.model, pool, Device::Cpu).value();
            for (const auto [ofModel, ofRun] :
                 std::views::zip(again.values, sorted.logits.values)) {
                COMPARE_NEAR(ofModel, ofRun, 1e-3F);
            }
        }
    }

    void eachUnnamedKindIsOfferedAsACluster()
    {
        std::set<int> offered;
        const Sorted sorted = sortImages(inputOn(cloudsOfKinds(4))).value();
        for (const Cluster& cluster : sorted.clusters) {
            const int kind = kindOf(cluster.members.front());
            QCOMPARE_GE(std::ranges::count(cluster.members, kind, kindOf),
                        9 * std::ssize(cluster.members) / 10);
            offered.insert(kind);
        }
        QVERIFY(std::ranges::includes(offered, std::set{3, 4, 5}));
    }

    void answersAddAnUnlikeKindToAClass()
    {
        SortInput input = inputOn(cloudsOfKinds(5));
        for (int row = 4 * kKinds + 5; row < 12 * kKinds; row += kKinds) {
            input.images.steered.insert(input.targets.rows);
            addExample(input, row, {1, 0, 0});
        }
        const Sorted sorted = sortImages(input).value();
        const auto taken = std::ranges::count_if(std::views::iota(0, kRows), [&](int row) {
            return classOf(sorted, row) == 0 && (kindOf(row) == 0 || kindOf(row) == 5);
        });
        QCOMPARE_GE(taken, 170);
    }

    void classesThatOverlapShareAnImage()
    {
        Matrix pool = cloudsOfKinds(6);
        for (int row = 3; row < kRows; row += 2 * kKinds) {
            pool.row(row)[3] -= 8;
            pool.row(row)[0] += 8;
            pool.row(row)[1] += 8;
        }
        SortInput input = inputOn(pool, true);
        for (const int row : {3, 15}) {
            addExample(input, row, {1, 1, kNoTarget});
        }
        const Sorted sorted = sortImages(input).value();
        const auto both = std::ranges::count_if(std::views::iota(0, kRows), [&](int row) {
            return row % (2 * kKinds) == 3 && sorted.logits.row(row)[0] > 0 &&
                   sorted.logits.row(row)[1] > 0;
        });
        QCOMPARE_GE(both, 40);
    }

    void featuresThatAreAllAlikeEndInNoCrash()
    {
        Matrix pool = Matrix::zeros(kRows, 32);
        std::ranges::fill(pool.values, 1);
        const auto sorted = sortImages(inputOn(pool));
        QVERIFY(!sorted || std::ranges::all_of(sorted->logits.values,
                                               [](float logit) { return std::isfinite(logit); }));
    }

    void aPersonsLabelOutranksTheRun()
    {
        const Run run = runWith({3, 1, 3, 1, 3, 1, 3, 1, -1, -1});
        SortLabels labels = withClasses({}, {"fox", "deer"}, nullptr).value();
        labels = labels.with(labels.picking({image(0)}, 1, Origin::Browsing));
        labels = labels.with(labels.markingAll({image(1)}, {Label::Negative}));
        // Not a fox, so the runner-up takes it.
        labels.classes[0].marks.insert(image(2), {Label::Negative});

        QCOMPARE(countClasses(run, labels),
                 (QMap<QString, qint64>{{"", 2}, {"deer", 2}, {"fox", 1}}));
        QCOMPARE(labels.markFor(image(0), 0).label, Label::Negative);
        labels.overlap = true;
        QCOMPARE(labels.markFor(image(0), 0).label, Label::None);
        QCOMPARE(
            ClassDecider(runWith({3, 1}, true), labels).decide(image(0), ImageIndex(0)).classes,
            (QStringList{"deer", "fox"}));
    }

    void theMeasuresAreThoseWorkedOutByHand()
    {
        // Given: fox, fox, fox, deer, none.
        const Run run = runWith({2, -1, 2, 1, 5, 1, -1, 2, -1, -1});
        const QHash<ItemId, QStringList> truth{{image(0), {"fox"}},
                                               {image(1), {"deer"}},
                                               {image(2), {"owl"}},
                                               {image(3), {"Deer"}},
                                               {image(4), {"fox"}}};
        const SortQuality quality = measureSort(run, {}, truth).value();
        // The fox has 1 of 3 right and 1 of 2 found, and the deer 1 of 1 and 1 of 2.
        COMPARE_NEAR(quality.macroF1, (0.4 + 2.0 / 3) / 2, 1e-12);
        QCOMPARE(quality.confusion["deer"]["fox"], 1);
        QCOMPARE(closeCallsOf(run, {}).value(0).images,
                 (ImageIndices{ImageIndex(1), ImageIndex(2)}));
    }

    void aBoxGoesAroundTheHottestPlaceAlone()
    {
        const Matrix heat{4, 4, {0, 0, 0, 8, 0, 9, 0, 0, 0, 6, 7, 0, 0, 1, 0, 0}};
        QCOMPARE(hottestRegion(heat), QRect(1, 1, 2, 2));
    }
};

KINDRED_SUITE(SortTest)

} // namespace kindred::test

#include "sorttest.moc"
