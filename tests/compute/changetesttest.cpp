#include "support/suite.h"

#include "compute/drift/changetest.h"
#include "compute/drift/trail.h"
#include "results/watch.h"

#include <random>

namespace kindred::test {

/// A watch's sequential test and its groups.
class ChangeTestTest : public QObject {
    Q_OBJECT

    static std::vector<float> normalValues(int count, std::mt19937_64& random)
    {
        std::normal_distribution<float> normal(10, 1);
        std::vector<float> values(count);
        std::ranges::generate(values, [&] { return normal(random); });
        return values;
    }

    static ChangeTest testOn(const std::vector<float>& usual, double rate)
    {
        return {{{usual, std::vector<float>(usual.size(), 1)}}, rate};
    }

    /// The numbers of the images at which `outcome` comes.
    static QList<int> timesOf(ChangeTest::Outcome outcome, const ChangeTest& test,
                              const std::vector<float>& stream, ChangeState& state)
    {
        QList<int> times;
        for (int image = 1; image <= std::ssize(stream); ++image) {
            if (test.observe({image, {stream[image - 1]}}, state) == outcome) {
                times << image;
            }
        }
        return times;
    }

private Q_SLOTS:
    /// Whatever rank the next image has, it is as likely as any other, so a fair bet pays 1 on
    /// average.
    void theBetsAreFair()
    {
        const std::vector<float> usual{1, 2, 3, 4, 5, 6, 7, 8, 9};
        const ChangeTest test = testOn(usual, 1e6);
        double sum = 0;
        for (int rank = 0; rank < 10; ++rank) {
            ChangeState state = test.start();
            test.observe({1, {static_cast<float>(rank) + 0.5F}}, state);
            sum += ChangeTest::evidenceIn(state);
        }
        COMPARE_NEAR(sum / 10, 1.0, 1e-9);
    }

    void theEvidenceIsThatWorkedOutByHand()
    {
        // Odder than nine images is a p-value from 0 to 0.1. The mean share is 0.4625, and the four
        // depths give (1 + q) / (q + 0.1) = 9.7379, 8.8261, 6.2941 and 3.25.
        const ChangeTest test = testOn(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9}, 1e6);
        ChangeState state = test.start();
        test.observe({1, {20}}, state);
        COMPARE_NEAR(ChangeTest::evidenceIn(state), 0.5375 + 0.4625 * 7.02702, 1e-4);
    }

    void falseAlarmsStayWithinTheRateEvenOnASmallReference()
    {
        std::mt19937_64 random(1);
        qsizetype alarms = 0;
        for (int stream = 0; stream < 100; ++stream) {
            const ChangeTest test = testOn(normalValues(20, random), 500);
            ChangeState state = test.start();
            alarms +=
                timesOf(ChangeTest::Outcome::Alarm, test, normalValues(1000, random), state).size();
        }
        QCOMPARE_LE(alarms, 100 * 1000 / 500);
        QCOMPARE_GT(alarms, 0);
    }

    void aChangeIsDatedAndItsEndIsNoticed()
    {
        std::mt19937_64 random(2);
        const ChangeTest test = testOn(normalValues(300, random), 1e5);
        std::vector<float> stream = normalValues(1000, random);
        for (int i = 400; i < 700; i += 4) {
            stream[i] += 5;
        }
        ChangeState state = test.start();
        const QList<int> alarms = timesOf(ChangeTest::Outcome::Alarm, test,
                                          {stream.begin(), stream.begin() + 700}, state);
        QCOMPARE(alarms.size(), 1);
        QVERIFY(alarms.first() > 400 && alarms.first() < 440);
        COMPARE_NEAR(state.alarm->began, 401, 10);
        // Nothing since the change began has come to count as usual.
        COMPARE_NEAR(std::reduce(state.counts[0].begin(), state.counts[0].end()),
                     300.0 + static_cast<double>(state.alarm->began) - 1, 1e-6);
        QCOMPARE(timesOf(ChangeTest::Outcome::Recovery, test, {stream.begin() + 700, stream.end()},
                         state)
                     .size(),
                 1);
    }

    void aChangeInTheSecondMeasureAloneRaisesAnAlarm()
    {
        std::mt19937_64 random(5);
        const ChangeTest::Measure measure{normalValues(100, random), std::vector<float>(100, 1)};
        const ChangeTest test({measure, measure}, 1e5);
        ChangeState state = test.start();
        for (int image = 1; image <= 110; ++image) {
            test.observe({image,
                          {normalValues(1, random)[0],
                           normalValues(1, random)[0] + (image > 100 ? 5.0F : 0)}},
                         state);
            QVERIFY(image > 100 || !state.alarm);
        }
        QVERIFY(state.alarm && test.accepts(state) && !testOn(measure.usual, 1e5).accepts(state));
    }

    void aGroupIsTestedOnceUnlessItIsOutlying()
    {
        std::mt19937_64 random(3);
        const ChangeTest test = testOn(normalValues(300, random), 1e5);
        ChangeState state = test.start();
        for (int image = 1; image <= 50; ++image) {
            QCOMPARE(test.observe({image, {20}, image == 1}, state), ChangeTest::Outcome::Nothing);
        }
        for (int image = 51; image <= 60; ++image) {
            QCOMPARE(test.observe({image, {40}, false, true}, state) == ChangeTest::Outcome::Alarm,
                     image == 60);
        }
        QCOMPARE(state.alarm->began, 51);
    }

    void burstsAndDaysMakeGroupsAndRepeatsAFrozenCamera()
    {
        std::mt19937_64 random(4);
        const auto image = [&] {
            std::vector<float> features = normalValues(16, random);
            std::ranges::for_each(features, [](float& value) { value -= 10; });
            return features;
        };
        Matrix reference;
        for (int row = 0; row < 200; ++row) {
            reference.append(image());
        }
        const StreamGrouper grouper(
            *Oddness::fit({reference, numberGroups({}, 200)}, Device::Cpu, {}), {}, true);
        FolderTrail trail;
        std::int64_t number = 0;
        const auto groupOf = [&](const std::vector<float>& features, const std::string& key = {}) {
            grouper.follow({++number, features, key}, trail);
            return trail.group;
        };
        std::vector<float> frame = image();
        QCOMPARE(groupOf(frame), 1);
        frame[0] += 1.5;
        QCOMPARE(groupOf(frame), 1);
        QCOMPARE(groupOf(image(), "Monday"), 3);
        QCOMPARE(groupOf(image(), "Monday"), 3);
        for (int repeat = 1; repeat <= 15; ++repeat) {
            QCOMPARE(groupOf(frame, "Tuesday"), 5);
            QCOMPARE(trail.isFrozen(), repeat == 15);
        }
    }

    void settingsAreReadAsPeopleTypeThem()
    {
        for (const QString typed : {"50000", "50,000", "50.000", " 50 000 ", "5e4"}) {
            QCOMPARE(WatchSettings::parse(typed, "1,5 Hours"), (WatchSettings{50'000, 5400}));
        }
        VERIFY_FAILS(WatchSettings::parse("1%", {}), "no such number");
        VERIFY_FAILS(WatchSettings::parse({}, "10"), "with its unit");
    }
};

KINDRED_SUITE(ChangeTestTest)

} // namespace kindred::test

#include "changetesttest.moc"
