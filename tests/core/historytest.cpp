#include "support/suite.h"

#include "results/history.h"

namespace kindred::test {

class HistoryTest : public QObject {
    Q_OBJECT

    using Images = QList<qsizetype>;

    static Images numbersOf(const ImageIndices& images) { return {images.begin(), images.end()}; }

private Q_SLOTS:
    void withoutBanksTheScoreIsThePseudoLabel()
    {
        History history;
        history.addRound(0, std::array{-1.F, 2.F, 30.F, NAN});
        history.addRound(10, std::array{0.F, -0.001F, 30.F, NAN});
        QCOMPARE(numbersOf(history.added(0, Label::Positive)), (Images{2, 1}));
        QCOMPARE(numbersOf(history.added(1, Label::Positive)), Images{0});
        QCOMPARE(numbersOf(history.added(1, Label::Negative)), Images{1});
        QCOMPARE(numbersOf(history.flipped(1)), (Images{1, 0}));
        QCOMPARE(history.joined(ImageIndex(0))->step, 10);
        QCOMPARE(history.joined(ImageIndex(2))->step, 0);
        QVERIFY(!history.joined(ImageIndex(3)));
        QCOMPARE(history.roundAt(6), 1);
        COMPARE_NEAR(history.logit(0, ImageIndex(1)), 2.F, 1.F / 32);
    }

    void aChainLeadsBackToItsSeed()
    {
        const History history({}, {{0, ImageIndex(5), Label::Positive},
                                   {1, ImageIndex(7), Label::Positive, ImageIndex(5)},
                                   {2, ImageIndex(9), Label::Positive, ImageIndex(7)},
                                   {3, ImageIndex(7), Label::Negative},
                                   {3, ImageIndex(5), Label::Vetoed}});
        Images chain;
        for (const History::Entry& link : history.chain(ImageIndex(9))) {
            chain << link.image;
        }
        QCOMPARE(chain, (Images{9, 7, 5}));
        QCOMPARE(history.chain(ImageIndex(7)).size(), 1);
        QCOMPARE(history.joined(ImageIndex(5))->side, Label::Vetoed);
    }

    void aLongRunIsThinnedEvenlyAndLosesNoJoin()
    {
        History history;
        for (int step = 0; step <= 1000; ++step) {
            history.addRound(step, std::vector<float>(1001));
            history.addEntry({step, ImageIndex(step), Label::Positive});
        }
        QCOMPARE(history.rounds().size(), History::kMaxRounds);
        QCOMPARE(history.rounds().first().step, 0);
        QCOMPARE(history.rounds().last().step, 1000);
        qsizetype joins = 0;
        for (qsizetype round = 0; round < History::kMaxRounds; ++round) {
            QCOMPARE_LE(history.added(round, Label::Positive).size(), 32);
            joins += history.added(round, Label::Positive).size();
        }
        QCOMPARE(joins, 1001);
    }
};

KINDRED_SUITE(HistoryTest)

} // namespace kindred::test

#include "historytest.moc"
