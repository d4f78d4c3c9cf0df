#include "support/suite.h"

#include "pipeline/cautions.h"
#include "results/priorsample.h"
#include "session/filter.h"

namespace kindred::test {

/// The filters' fields, the random sample and the cautions.
class ChoosingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void scoresAndDatesAreReadAsTyped()
    {
        for (const char* text : {"0.2 to 0.8", " 0,2-0,8 ", "20%..80%", ".2 – .8"}) {
            QCOMPARE(parseScores(text).value(), std::pair(0.2, 0.8));
        }
        QCOMPARE(parseScores(">= 0.5").value(), std::pair(0.5, 1.0));
        QCOMPARE(parseScores("<0.1").value(), std::pair(0.0, 0.1));
        for (const char* text : {"0.8 to 0.2", "50", "nan", "a"}) {
            VERIFY_FAILS(parseScores(text), "Give a score");
        }
        QCOMPARE(parseDates("2024-2").value(), std::pair(QDate(2024, 2, 1), QDate(2024, 2, 29)));
        QCOMPARE(parseDates("2023 - 2024/05/03").value(),
                 std::pair(QDate(2023, 1, 1), QDate(2024, 5, 3)));
        for (const char* text : {"03/05/2024", "2023-02-29", "2024 to 2023"}) {
            VERIFY_FAILS(parseDates(text), "Give a date");
        }
    }

    void theSampleEndsAtAGap()
    {
        const Items order = ItemId::ofEach(QString("a b c d e f g").split(' '));
        Marks marks{{order[0], {Label::Positive, Origin::Suggested}}};
        QVERIFY(countSample(order, marks) == SampleCount());
        marks.insert({{order[1], {Label::Negative, Origin::Sample}},
                      {order[2], {Label::Positive, Origin::Audit}},
                      {order[3], {Label::Negative, Origin::Sample}},
                      {order[5], {Label::Positive, Origin::Sample}}});
        QVERIFY(countSample(order, marks) == (SampleCount{1, 3}));
        QCOMPARE(pathsOf(sampleImages(order, marks, 2)).join(' '), "b d e f g");
    }

    void aCautionNamesCrowdedHits()
    {
        Run run;
        run.prior.source = Prior::Source::Estimated;
        run.pickCount = 10;
        for (int i = 0; i < 200; ++i) {
            run.images << RunImage{ItemId::of(QString("/pool/camera%1/%2.jpg").arg(i % 4).arg(i))};
            run.logits.push_back(i < 50 ? 1 : -1);
        }
        const Trained trained{.prior = run.prior, .distinctPicks = 10};
        addCautions(run, trained);
        QCOMPARE(run.warnings, QStringList());
        for (int i = 0; i < 200; ++i) {
            run.logits[i] = i % 4 == 1 ? 1 : -1;
        }
        addCautions(run, trained);
        VERIFY_HAS(run.warnings.join(' '), "crowd into the folder “camera1”");
        QCOMPARE(run.warningCodes, QStringList{"one_folder"});
    }

    void aSampleOverrulesTheEstimateAsScipySays()
    {
        // Quantiles of t(3) on the log scale times binom(100).pmf(20), by quad and brentq.
        const Prior after =
            priorWithSample({0.05, 0.025, 0.1, Prior::Source::Estimated}, {20, 100}, 0.001);
        COMPARE_NEAR(after.value, 0.17842, 3e-4);
        COMPARE_NEAR(after.low, 0.12053, 3e-4);
        COMPARE_NEAR(after.high, 0.24833, 4e-4);
    }
};

KINDRED_SUITE(ChoosingTest)

} // namespace kindred::test

#include "choosingtest.moc"
