#include "support/suite.h"

#include "compute/metrics/metrics.h"
#include "compute/priors/prior.h"

#include <random>

namespace kindred::test {

class MetricsTest : public QObject {
    Q_OBJECT

    static constexpr Label kYes = Label::Positive;
    static constexpr Label kNo = Label::Negative;

private Q_SLOTS:
    void matchesHandWork()
    {
        // Best first: yes, no, yes, no. Precision at the hits is 1 and 2/3; 3 of 4 pairs are right.
        const std::vector<float> logits{-2, 1, -1, 2, 9, NAN};
        const auto quality =
            measure(logits, std::vector{kNo, kNo, kYes, kYes, Label::None, kYes}, 0.2).value();
        QCOMPARE(quality.averagePrecision, 5.0 / 6);
        QCOMPARE(quality.roc.auc, 0.75);
        QCOMPARE(quality.precision, 2.0 / 3);
        QCOMPARE(quality.recall, 1.0);
        QCOMPARE(quality.f1, 0.8);
        QCOMPARE(quality.roc.falsePositiveRate, (std::vector<double>{0, 0, 0.5, 0.5, 1}));
        QCOMPARE(positiveRate(logits, 0.5), 0.6);
        QCOMPARE(scoreHistogram(logits, 4), (std::vector<double>{1, 1, 1, 2}));
    }

    void needsBothClasses()
    {
        QVERIFY(!measure(std::vector{1.F, 2.F}, std::vector{kYes, kYes}, 0.5));
    }

    void matchesTheDefinitionsWithTies()
    {
        std::mt19937 random(1);
        std::vector<float> logits;
        std::vector<Label> truth;
        for (int i = 0; i < 200; ++i) {
            truth.push_back(random() % 3 == 0 ? kYes : kNo);
            logits.push_back(static_cast<float>(random() % 8 + (truth.back() == kYes ? 2 : 0)));
        }
        const auto positives = static_cast<double>(std::ranges::count(truth, kYes));
        double wins = 0;
        double precisions = 0;
        for (std::size_t i = 0; i < logits.size(); ++i) {
            double taken = 0;
            double hits = 0;
            for (std::size_t j = 0; truth[i] == kYes && j < logits.size(); ++j) {
                taken += logits[j] >= logits[i];
                hits += logits[j] >= logits[i] && truth[j] == kYes;
                wins +=
                    truth[j] == kNo ? (logits[i] > logits[j]) + 0.5 * (logits[i] == logits[j]) : 0;
            }
            precisions += hits / std::max(taken, 1.0);
        }
        const auto quality = measure(logits, truth, 0.5).value();
        QCOMPARE(quality.roc.auc, wins / positives / (200 - positives));
        QCOMPARE(quality.averagePrecision, precisions / positives);
    }

    void estimatesRocByHand()
    {
        // At prior 0.2, FPR = (q - 0.2 t) / 0.8: 0 at the first pick and 0.375 at the second.
        const Roc roc = estimateRoc(std::vector{0.5F, 0.1F}, 0.2);
        COMPARE_NEAR(roc.falsePositiveRate[2], 0.0, 1e-6);
        QCOMPARE(roc.truePositiveRate[2], 0.5);
        COMPARE_NEAR(roc.falsePositiveRate[4], 0.375, 1e-6);
        COMPARE_NEAR(roc.auc, (0.7 - 0.1) / 0.8, 1e-6);
    }

    void estimatedAucMatchesTheory()
    {
        // Unit Gaussians 1.5 apart have an AUC of Phi(1.5 / sqrt 2) = 0.8556.
        const auto above = [](double x) { return std::erfc(x / std::numbers::sqrt2) / 2; };
        std::mt19937 random(2);
        std::normal_distribution<double> positive(1.5);
        std::vector<float> ranks;
        for (int i = 0; i < 5000; ++i) {
            const double x = positive(random);
            ranks.push_back(static_cast<float>(0.3 * above(x - 1.5) + 0.7 * above(x)));
        }
        const Roc roc = estimateRoc(ranks, 0.3);
        COMPARE_NEAR(roc.auc, 0.8556, 0.015);
        QVERIFY(std::ranges::is_sorted(roc.falsePositiveRate));
    }

    void priorIsTwiceTheMedianRank()
    {
        // Tables give the 2nd and 9th of ten values as the median's narrowest interval above 90%.
        const std::vector ranks{.1F, .09F, .08F, .07F, .06F, .05F, .04F, .03F, .02F, .01F};
        const Prior prior = priorFromRanks(ranks, 1'000'000'000'000, 0);
        COMPARE_NEAR(prior.value, 0.11 * 10 / 12, 1e-6);
        COMPARE_NEAR(prior.low, 0.04 * 10 / 12, 1e-6);
        COMPARE_NEAR(prior.high, 0.18 * 10 / 12, 1e-6);
        // 11 positives in the pool add 1.645 / sqrt 11 = 0.4960 to ln(18 / 11) = 0.4925, in
        // squares.
        COMPARE_NEAR(priorFromRanks(ranks, 120, 0).high, 0.1844, 1e-4);
        COMPARE_NEAR(priorFromRanks(std::vector{.75F, .75F, .75F}, 100, 0).value, 0.9, 1e-6);
        QCOMPARE(priorFromRanks(std::vector{.01F, .01F, .01F}, 100, 10).value, 0.1);
        const Prior assumed = priorFromRanks(std::vector{.3F, .3F}, 100, 0);
        QCOMPARE(assumed.value, 0.05);
        QCOMPARE(assumed.source, Prior::Source::Assumed);
    }

    void priorRangeCoversTheTruth()
    {
        std::mt19937 random(3);
        std::uniform_real_distribution<float> uniform;
        for (const int picks : {20, 100, 2000}) {
            int covered = 0;
            for (int trial = 0; trial < 400; ++trial) {
                // A perfect ranking of a pool of 1,000 with 200 positives.
                std::vector<float> positives(200);
                std::ranges::generate(positives, [&] { return uniform(random); });
                std::ranges::sort(positives);
                std::vector<float> ranks(picks);
                for (float& rank : ranks) {
                    const auto place = std::ranges::lower_bound(positives, uniform(random));
                    rank = (static_cast<float>(place - positives.begin()) + 0.5F) / 1001;
                }
                const Prior prior = priorFromRanks(ranks, 1000, 0);
                covered += prior.low <= 0.2 && 0.2 <= prior.high;
            }
            QCOMPARE_GE(covered, 345);
            QCOMPARE_LE(covered, 395);
        }
    }
};

KINDRED_SUITE(MetricsTest)

} // namespace kindred::test

#include "metricstest.moc"
