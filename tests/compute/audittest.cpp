#include "support/suite.h"

#include "compute/audit/audit.h"
#include "compute/audit/plan.h"

#include <numeric>
#include <random>
#include <set>

namespace kindred::test {

class AuditTest : public QObject {
    Q_OBJECT

    /// A tenth is wanted, and scores two deviations higher. The images are in order of score.
    struct World {
        std::vector<float> logits;
        std::vector<Label> truth;

        explicit World(int size)
        {
            std::mt19937 random(1);
            std::normal_distribution<float> noise(-1.7F, 1);
            std::multimap<float, Label, std::greater<>> images;
            for (int i = 0; i < size; ++i) {
                images.emplace(noise(random) + (i % 10 == 0 ? 2.F : 0.F),
                               i % 10 == 0 ? Label::Positive : Label::Negative);
            }
            for (const auto& [logit, label] : images) {
                logits.push_back(logit);
                truth.push_back(label);
            }
        }

        AuditPlan plan(std::int64_t checks, int seed) const
        {
            std::vector<std::int64_t> ranked(logits.size());
            std::ranges::iota(ranked, 0);
            AuditPlan drawn = AuditPlan::stratify(
                ranked, std::ranges::count_if(logits, [](float logit) { return logit >= 0; }),
                seed);
            drawn.draw(checks, seed);
            return drawn;
        }

        std::vector<AuditImage> audit(std::int64_t checks, int seed) const
        {
            const AuditPlan drawn = plan(checks, seed);
            std::vector<AuditImage> images(logits.size());
            for (int stratum = 0; stratum < std::ssize(drawn.strata); ++stratum) {
                for (const std::int64_t i : drawn.strata[stratum]) {
                    images[i] = {logits[i], Label::None, stratum};
                }
            }
            for (const std::int64_t i : drawn.checks) {
                images[i].label = truth[i];
                images[i].checked = true;
            }
            return images;
        }

        double missed(const std::vector<AuditImage>& images, double cut) const
        {
            double count = 0;
            for (std::size_t i = 0; i < images.size(); ++i) {
                count +=
                    truth[i] == Label::Positive && !images[i].checked && logits[i] < cut ? 1 : 0;
            }
            return count;
        }
    };

private Q_SLOTS:
    void intervalsMatchScipy()
    {
        // binomtest(7, 50).proportion_ci: the low end of "wilsoncc" and the high end of "wilson".
        const Interval few = countFromSample(7, 50, 1e9);
        COMPARE_NEAR(few.low / 1e9, 0.0627701, 1e-6);
        COMPARE_NEAR(few.high / 1e9, 0.2618619, 1e-6);
        COMPARE_NEAR(countFromSample(0, 50, 1e9).high / 1e9, 0.0713476, 1e-6);
        QCOMPARE(countFromSample(7, 50, 50).high, 7.0);
        QCOMPARE_LT(countFromSample(7, 50, 100).high, 23.0);

        const Interval sum = sumOf(std::array{Interval{10, 7, 15}, Interval{20, 16, 32}});
        QCOMPARE(sum.low, 25.0);
        QCOMPARE(sum.high, 43.0);
        const Interval share = shareOf({30, 30, 30}, {10, 0, 30});
        COMPARE_NEAR(share.low, 0.5, 1e-9);
        COMPARE_NEAR(share.high, 1.0, 1e-9);
    }

    void weightedMeasuresMatchScikitLearn()
    {
        constexpr Label kYes = Label::Positive;
        constexpr Label kNo = Label::Negative;
        const Quality quality = measure(std::vector<float>{3, 2, 1, 0, -1, -2},
                                        std::vector{kYes, kNo, kYes, kNo, kYes, kNo}, 0.5,
                                        std::vector<double>{1, 2, 3, 10, 5, 40})
                                    .value();
        COMPARE_NEAR(quality.averagePrecision, 0.5714286, 1e-6);
        COMPARE_NEAR(quality.roc.auc, 0.8589744, 1e-6);
    }

    void checkingEveryImageLeavesNoDoubt()
    {
        const World world(200);
        const AuditFigures figures = auditFigures(world.audit(500, 1), 0.5);
        QCOMPARE(figures.checks, 200);
        QCOMPARE(figures.missed.high, 0.0);
        QCOMPARE(figures.precision.low, 1.0);
        QCOMPARE(figures.checksToHalve, 0);
    }

    void intervalsCoverAndEstimatesAreUnbiased()
    {
        constexpr int kTrials = 300;
        const World world(4000);
        const double trueAuc = measure(world.logits, world.truth, 0.5)->roc.auc;
        int covered = 0;
        double bias = 0;
        double auc = 0;
        for (int seed = 0; seed < kTrials; ++seed) {
            const auto images = world.audit(150, seed);
            const Interval missed = auditFigures(images, 0.5).missed;
            covered += missed.holds(world.missed(images, 0)) ? 1 : 0;
            bias += (missed.value / world.missed(images, 0) - 1) / kTrials;
            auc += auditRoc(images)->auc / kTrials;
        }
        QCOMPARE_GE(covered, kTrials * 92 / 100);
        COMPARE_NEAR(bias, 0.0, 0.06);
        COMPARE_NEAR(auc, trueAuc, 0.01);
    }

    void theAdvisedChecksHalveTheInterval()
    {
        const World world(4000);
        double ratio = 0;
        for (int seed = 0; seed < 20; ++seed) {
            const AuditFigures before = auditFigures(world.audit(150, seed), 0.5);
            const Interval after =
                auditFigures(world.audit(150 + before.checksToHalve, seed), 0.5).missed;
            ratio += (after.high - after.low) / (before.missed.high - before.missed.low) / 20;
        }
        COMPARE_NEAR(ratio, 0.5, 0.1);
    }

    void aSureThresholdReachesTheWantedRecall()
    {
        const World world(4000);
        const auto wanted = static_cast<double>(std::ranges::count(world.truth, Label::Positive));
        int reached = 0;
        for (int seed = 0; seed < 20; ++seed) {
            const auto images = world.audit(300, seed);
            const double sure = thresholdForRecall(images, 0.7, true);
            QCOMPARE_LE(sure, thresholdForRecall(images, 0.7, false));
            QCOMPARE_GT(sure, 0.0);
            reached += world.missed(images, logitOf(sure)) <= 0.3 * wanted ? 1 : 0;
        }
        QCOMPARE_GE(reached, 19);
    }

    void theOrderOfChecksHidesTheirStrata()
    {
        AuditPlan plan = World(4000).plan(100, 3);
        const std::vector first = plan.checks;
        plan.draw(100, 4);
        QVERIFY(std::ranges::equal(first, std::span(plan.checks).first(100)));
        QCOMPARE(std::set(plan.checks.begin(), plan.checks.end()).size(), 200U);
        const auto meanRank = [&](int from) {
            return std::reduce(first.begin() + from, first.begin() + from + 50, 0.0) / 50;
        };
        COMPARE_NEAR(meanRank(0), meanRank(50), 600.0);
    }
};

KINDRED_SUITE(AuditTest)

} // namespace kindred::test

#include "audittest.moc"
