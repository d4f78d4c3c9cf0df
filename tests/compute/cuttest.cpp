#include "support/clouds.h"
#include "support/suite.h"

#include "compute/audit/recall.h"
#include "compute/priors/curves.h"
#include "compute/priors/cut.h"
#include "compute/priors/familiar.h"

namespace kindred::test {

/// Find's cut, on scores whose truth is known: unwanted ones are standard normal, and wanted ones
/// lie `gap` higher.
class CutTest : public QObject {
    Q_OBJECT

    struct Pool {
        /// Highest first.
        std::vector<float> logits;
        std::vector<Label> truth;
        CutEvidence evidence;

        double rankOf(double logit) const
        {
            return static_cast<double>(std::ranges::lower_bound(logits, logit, std::greater()) -
                                       logits.begin()) /
                   static_cast<double>(logits.size());
        }

        CutEstimate estimate()
        {
            evidence.logits = logits;
            return estimateCut(evidence);
        }

        void answerAt(double rank)
        {
            const auto row =
                std::min(logits.size() - 1,
                         static_cast<std::size_t>(rank * static_cast<double>(logits.size())));
            (truth[row] == Label::Positive ? evidence.wanted : evidence.unwanted).push_back({rank});
        }

        double f1(const CutEstimate& estimate) const
        {
            std::vector<float> moved = logits;
            for (float& logit : moved) {
                logit = static_cast<float>(estimate.slope * logit + estimate.intercept);
            }
            return measure(moved, truth, estimate.threshold)->f1;
        }
    };

    static Pool draw(std::mt19937& random, int wanted, float gap, int picks = 10)
    {
        std::normal_distribution<float> noise;
        std::vector<std::pair<float, Label>> images;
        images.reserve(2000);
        for (int i = 0; i < 2000; ++i) {
            images.emplace_back(noise(random) + (i < wanted ? gap : 0),
                                i < wanted ? Label::Positive : Label::Negative);
        }
        std::ranges::sort(images, std::greater());
        Pool pool;
        for (const auto& [logit, label] : images) {
            pool.logits.push_back(logit);
            pool.truth.push_back(label);
        }
        for (int pick = 0; pick < picks; ++pick) {
            pool.evidence.picks.push_back({pool.rankOf(gap + noise(random))});
        }
        return pool;
    }

private Q_SLOTS:
    void binsCoverThePoolAndKeepTiesTogether()
    {
        const ScoreBins bins(std::array{1.F, 5.F, 1.F, 1.F});
        QCOMPARE(bins.size(), 2U);
        QCOMPARE(bins[0].share, 0.25);
        QCOMPARE(bins[0].cutBelow, 3);
        COMPARE_NEAR(bins[0].score, std::numbers::sqrt3, 1e-9);
        QCOMPARE(bins.atRank(0.3), 1U);
        QCOMPARE(bins.atLogit(4), 0U);
        QCOMPARE(weightedQuantile(std::array{3., 1., 2.}, std::array{0.6, 0.3, 0.1}, 0.35), 2);
    }

    void aPerfectRankingIsCutInItsGap()
    {
        std::mt19937 random(1);
        for (const int wanted : {40, 200, 1000, 1800}) {
            Pool pool = draw(random, wanted, 10);
            const CutEstimate estimate = pool.estimate();
            QCOMPARE_GT(pool.f1(estimate), 0.98);
            COMPARE_NEAR(estimate.prior.value, wanted / 2000.0, 0.02);
            QVERIFY(!estimate.cut.calibrated);
            QCOMPARE(estimate.threshold, 0.5);
        }
    }

    void rangesHoldTheTruth()
    {
        // Two unit normals 2 apart have an AUC of Phi(sqrt 2).
        const double auc = std::erfc(-1.0) / 2;
        std::mt19937 random(1);
        int priors = 0;
        int areas = 0;
        for (int trial = 0; trial < 40; ++trial) {
            const CutEstimate estimate = draw(random, 300, 2).estimate();
            priors += estimate.prior.low <= 0.15 && 0.15 <= estimate.prior.high;
            const RocBand band = estimate.cut.roc.value_or(RocBand());
            areas += band.aucLow <= auc && auc <= band.aucHigh;
        }
        QCOMPARE_GE(priors, 34);
        QCOMPARE_GE(areas, 34);
    }

    void answersFromAKnownBurstDoNotRaiseTheLowEnd()
    {
        std::mt19937 random(1);
        Pool lone = draw(random, 100, 2);
        Pool burst = lone;
        const double lowBefore = lone.estimate().prior.low;
        lone.evidence.wanted.assign(12, {0.3});
        burst.evidence.wanted.assign(12, {0.3, 1, true});
        QCOMPARE_GT(lone.estimate().prior.low, 0.15);
        COMPARE_NEAR(burst.estimate().prior.low, lowBefore, 0.002);
        QCOMPARE(burst.estimate().intercept, lone.estimate().intercept);
    }

    void everyAnswerMovesTheShare()
    {
        std::mt19937 random(1);
        Pool pool = draw(random, 300, 2);
        const CutEstimate before = pool.estimate();
        Pool other = pool;
        pool.evidence.wanted.assign(3, {before.prior.value});
        other.evidence.unwanted.assign(3, {before.prior.value / 2});
        QCOMPARE_GT(pool.estimate().prior.value, before.prior.value);
        QCOMPARE_GT(pool.estimate().intercept, before.intercept);
        QCOMPARE_LT(other.estimate().prior.value, before.prior.value);
        // Wanted images all the way down say that nearly all are wanted.
        for (int i = 0; i < 30; ++i) {
            pool.evidence.wanted.push_back({i / 30.0});
        }
        QCOMPARE_GT(pool.estimate().prior.value, 0.9);
    }

    void answersCalibrateTheScores()
    {
        // With a gap of 3 and a share of 1 in 5, the true log odds are 3 x - 4.5 - ln 4.
        std::mt19937 random(1);
        Pool pool = draw(random, 400, 3);
        for (int i = 0; i < 300; ++i) {
            pool.answerAt(i / 600.0);
        }
        const CutEstimate estimate = pool.estimate();
        QVERIFY(estimate.cut.calibrated && estimate.cut.settled());
        COMPARE_NEAR(estimate.slope, 3, 0.8);
        COMPARE_NEAR(-estimate.intercept / estimate.slope, (4.5 + std::log(4)) / 3, 0.15);
    }

    void theEstimatedBandFollowsThePriorsRange()
    {
        // A mean rank of 0.3 gives the AUC (0.7 - prior / 2) / (1 - prior).
        const std::vector ranks(100, 0.3F);
        const RocBand band = estimateRocBand(ranks, {0.2, 0.1, 0.4}, false);
        COMPARE_NEAR(band.roc.auc, 0.6 / 0.8, 1e-4);
        COMPARE_NEAR(band.aucLow, 0.65 / 0.9, 1e-4);
        COMPARE_NEAR(band.aucHigh, 0.5 / 0.6, 1e-4);
        QCOMPARE(trueRateAt({{0, 0, 0.5, 1}, {0, 0.2, 1, 1}}, 0.25), 0.6);
    }

    void aThresholdForARecallReachesIt()
    {
        std::mt19937 random(1);
        int reached = 0;
        for (int trial = 0; trial < 40; ++trial) {
            const Pool pool = draw(random, 200, 2.5);
            std::vector<AuditImage> images;
            for (std::size_t row = 0; row < pool.logits.size(); ++row) {
                const bool checked = row % 13 == 0;
                images.push_back(
                    {pool.logits[row], checked ? pool.truth[row] : Label::None, 0, checked});
            }
            const Quality quality =
                measure(pool.logits, pool.truth, thresholdFromCurves(images, 0.9))
                    .value_or(Quality());
            reached += quality.recall >= 0.9;
            QCOMPARE_GT(quality.precision, 0.15);
        }
        QCOMPARE_GE(reached, 34);
    }

    void theGuardHoldsBackOnlyOnStrangeImages()
    {
        std::mt19937 random(1);
        const Model guard = familiarityGuard(cloud(random, 400), cloud(random, 10), 1).value();
        const auto heldBack = [&](const Matrix& images) {
            return std::ranges::count_if(applyModel(guard, images, Device::Cpu)->values,
                                         [](float logit) { return logit < 0; });
        };
        QCOMPARE_LE(heldBack(cloud(random, 500)), 2);
        QCOMPARE(heldBack(cloud(random, 50, 50, -40)), 50);
    }
};

KINDRED_SUITE(CutTest)

} // namespace kindred::test

#include "cuttest.moc"
