#include "support/clouds.h"
#include "support/suite.h"

#include "compute/drift/oddness.h"
#include "compute/drift/screening.h"
#include "compute/groups/likeness.h"

#include <numbers>

namespace kindred::test {

/// Flags for single images, the verdict on groups, and the finding of sequences.
class ScreeningTest : public QObject {
    Q_OBJECT

    static Screening screened(const ScreenedImages& pool, const GroupedFeatures& reference)
    {
        return screen(pool, reference, kDefaultFalseFlags, Device::Cpu).value();
    }

    static std::int64_t countFlags(std::span<const float> logits)
    {
        return std::ranges::count_if(logits, [](float logit) { return logit >= 0; });
    }

    /// Each scene's frames follow each other, and differ by a little noise.
    static GroupedFeatures bursts(std::mt19937& random, int scenes, int frames, float noise = 0.05F)
    {
        std::normal_distribution<float> jitter(0, noise);
        const Matrix originals = cloud(random, scenes);
        Matrix matrix;
        GroupIds groups;
        for (int row = 0; row < scenes * frames; ++row) {
            matrix.append(originals.row(row / frames));
            groups.push_back(row / frames);
        }
        for (float& value : matrix.values) {
            value += jitter(random);
        }
        return {matrix, groups};
    }

    static std::int64_t countSequences(const Features& features)
    {
        return std::ranges::count(measureLikeness(features, {features.rows()}, {}, {})->continues,
                                  false);
    }

private Q_SLOTS:
    void groupsAreNumberedAndWeighted()
    {
        const GroupIds groups{7, 3, 7, 7, 9};
        QCOMPARE(numberGroups(groups, 5), (GroupIds{0, 1, 0, 0, 2}));
        QCOMPARE(countGroups(groups, 4), 2);
        QCOMPARE(countGroups({}, 4), 4);
        QCOMPARE(firstOfEachGroup(groups, 5), (std::vector<std::int64_t>{0, 1, 4}));
        QCOMPARE(weightsWithinGroups(groups, 3), (std::vector{0.5F, 1.F, 0.5F}));
    }

    void oddnessMatchesChordsOnACircle()
    {
        // Twelve points lie 30 degrees apart, so each one's three nearest are 30, 30 and 60 away.
        const auto at = [](double degrees) {
            const double angle = degrees * std::numbers::pi / 180;
            return std::vector{static_cast<float>(std::cos(angle)),
                               static_cast<float>(std::sin(angle)), 0.F};
        };
        const auto chord = [](double degrees) {
            return 2 * std::sin(degrees * std::numbers::pi / 360);
        };
        Matrix circle;
        GroupIds pairs;
        for (int hour = 0; hour < 12; ++hour) {
            circle.append(at(30 * hour));
            pairs.push_back(hour / 2);
        }
        const Oddness alone = Oddness::fit({circle}, Device::Cpu, {}).value();
        COMPARE_NEAR(alone.ofReference()[4], (2 * chord(30) + chord(60)) / 3, 1e-5);
        COMPARE_NEAR(Oddness::fit({circle, pairs}, Device::Cpu, {})->ofReference()[4],
                     (chord(30) + 2 * chord(60)) / 3, 1e-5);

        Matrix others;
        others.append(at(15));
        others.append(std::vector{0.F, 0.F, 5.F});
        const auto oddness = alone.measure(others, Device::Cpu, {})->oddness;
        COMPARE_NEAR(oddness[0], (2 * chord(15) + chord(45)) / 3, 1e-5);
        COMPARE_NEAR(oddness[1], std::numbers::sqrt2, 1e-5);
        QCOMPARE(alone.pValue(oddness[0]), 1);
        QCOMPARE(alone.pValue(oddness[1]), 1.0 / 13);
        QCOMPARE(alone.falseFlagRate(0.02), 1.0 / 13);
        QCOMPARE(alone.falseFlagRate(0.25), 3.0 / 13);
    }

    void soundImagesAreFlaggedAtTheRateAskedFor()
    {
        std::mt19937 random(1);
        for (const double rate : {0.02, 0.1}) {
            std::int64_t flagged = 0;
            for (int draw = 0; draw < 60; ++draw) {
                const Oddness oddness = Oddness::fit({cloud(random, 199)}, Device::Cpu, {}).value();
                const Matrix batch = cloud(random, 200);
                const std::vector<float> logits =
                    applyModel(oddness.flagLayers(rate), batch, Device::Cpu)->values;
                flagged += countFlags(logits);
                COMPARE_NEAR(
                    logits[0],
                    oddness.logit(oddness.measure(batch, Device::Cpu, {})->oddness[0], rate), 1e-2);
            }
            COMPARE_NEAR(static_cast<double>(flagged) / 12000, rate, 0.3 * rate);
        }
    }

    void anOddImageIsFlaggedInABatchOfOne()
    {
        std::mt19937 random(1);
        const Screening one = screened({{cloud(random, 1, 1, -25)}}, {cloud(random, 150)});
        QCOMPARE(countFlags(one.logits), 1);
        QCOMPARE(one.pValues[0], 1.F / 151);
    }

    void falseAlarmsStayRareOnlyIfGroupsAreKept()
    {
        std::mt19937 random(1);
        int withGroups = 0;
        int without = 0;
        for (int split = 0; split < 60; ++split) {
            const GroupedFeatures pool = bursts(random, 20, 5);
            const GroupedFeatures reference = bursts(random, 20, 5);
            const Verdict verdict = screened({pool}, reference).verdict;
            QCOMPARE(verdict.nearCopies, 160);
            QVERIFY(verdict.answer != Verdict::Answer::TooFew);
            withGroups += verdict.drift();
            without +=
                split < 10 && screened({{pool.features}}, {reference.features}).verdict.drift();
        }
        QCOMPARE_LE(withGroups, 6);
        QCOMPARE(without, 10);
    }

    void aShiftIsCaughtWithItsShare()
    {
        std::mt19937 random(1);
        const GroupedFeatures reference{cloud(random, 1000)};
        for (const int shifted : {100, 500, 1000}) {
            const GroupedFeatures pool{cloud(random, 1000, shifted)};
            const Verdict verdict = withEstimatedShare(screened({pool}, reference).verdict, pool,
                                                       reference, Device::Cpu)
                                        .value();
            QVERIFY(verdict.drift());
            COMPARE_NEAR(verdict.share.value, shifted / 1000.0, 0.05);
        }
    }

    void aFrozenCameraIsAnAlarmThoughItsPictureIsUsual()
    {
        std::mt19937 random(1);
        const GroupedFeatures reference{cloud(random, 150)};
        ScreenedImages pool{{cloud(random, 31)}, std::vector<std::int64_t>(31, 1)};
        pool.files[9] = 30;
        const Screening frozen = screened(pool, reference);
        QVERIFY(frozen.verdict.drift());
        QCOMPARE(frozen.verdict.cause, Verdict::Cause::Frozen);
        QCOMPARE(frozen.verdict.frozen, 30);
        QCOMPARE_GT(frozen.logits[9], 0);
        // Five files of every picture are only untidy.
        QCOMPARE(screened({{cloud(random, 8)}, std::vector<std::int64_t>(8, 5)}, reference)
                     .verdict.frozen,
                 0);
    }

    void aSmallBatchIsNeverCleared()
    {
        std::mt19937 random(2);
        const Verdict verdict = screened({{cloud(random, 6)}}, {cloud(random, 150)}).verdict;
        QCOMPARE(verdict.answer, Verdict::Answer::TooFew);
        QCOMPARE(verdict.pool.images, 6);
        QCOMPARE(verdict.share.high, 1);
        VERIFY_FAILS(screen({{cloud(random, 60)}}, {cloud(random, 3)}, 0.02, Device::Cpu),
                     "has 3 distinct images");
    }

    void orderAndLikenessTogetherMakeSequences()
    {
        std::mt19937 random(1);
        QCOMPARE(countSequences(bursts(random, 12, 100).features), 12);
        QCOMPARE(countSequences(bursts(random, 40, 3).features), 40);
        // Parts from one jig are all alike, and so is a set that has no order.
        QCOMPARE(countSequences(bursts(random, 1, 35, 0.001F).features), 35);
        QCOMPARE(countSequences(cloud(random, 500)), 500);
    }
};

KINDRED_SUITE(ScreeningTest)

} // namespace kindred::test

#include "screeningtest.moc"
