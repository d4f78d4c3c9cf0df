#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include <QDialog>

namespace kindred::test {

/// Settling the cut, and what an audit may claim, in the real window.
class CutWindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static void answer(Desk& desk, int count)
    {
        for (int i = 0; i < count; ++i) {
            Desk::press(desk.current().contains("/Coat/") ? Qt::Key_P : Qt::Key_X);
        }
    }

    void pickCoats(Desk& desk) const
    {
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(m_pool + "/Coat/0.png");
        answer(desk, 6);
        QVERIFY(desk.waitUntilIdle());
    }

    static void drawAudit(Desk& desk)
    {
        Desk::press(Qt::Key_7, kCtrl);
        desk.type("auditCount", "50");
        desk.click("draw");
    }

    Scratch m_folder;
    QString m_pool =
        m_folder.copySample("pool", {"Bag", "Coat", "Pullover", "Sneaker", "Trouser"}, 40);

private Q_SLOTS:
    void answersSettleTheCutAndCalibrateTheScores()
    {
        Desk desk;
        pickCoats(desk);
        const Runs& runs = desk.workspace().session().runs();
        const double lossBefore = runs.shown()->cut().value_or(Cut()).expectedLoss;
        Desk::press(Qt::Key_C);
        VERIFY_HAS(desk.text("cutState"), "not settled yet");
        VERIFY_HAS(desk.text("cutFigures"), "not probabilities");
        for (qsizetype round = 1; round <= 5 && !desk.text("cutState").contains("is settled");
             ++round) {
            QTRY_COMPARE(desk.shown().size(), 4 * round);
            const double share = runs.shown()->prior.value;
            answer(desk, 4);
            QVERIFY(desk.waitUntilIdle());
            QVERIFY(runs.shown()->prior.value != share);
        }
        VERIFY_HAS(desk.text("cutFigures"), "Scores are calibrated on");
        QCOMPARE_LT(runs.shown()->cut().value_or(Cut()).expectedLoss, lossBefore);
        COMPARE_NEAR(runs.shown()->prior.value, 0.2, 0.08);
    }

    void anOpenAuditHidesNoSuggestion()
    {
        Desk desk;
        pickCoats(desk);
        Desk::press(Qt::Key_3, kCtrl);
        const QStringList suggested = desk.shown();
        drawAudit(desk);
        Desk::press(Qt::Key_3, kCtrl);
        QCOMPARE(desk.shown(), suggested);
    }

    void anAuditLeavesOutALaterFolderAndOutlivesItsEnd()
    {
        Desk desk;
        pickCoats(desk);
        drawAudit(desk);
        answer(desk, 50);
        QVERIFY(desk.waitUntilIdle());
        desk.type("recall", "90");
        desk.click("setRecall");
        const double before = desk.workspace().session().runs().shown()->threshold;
        QVERIFY(before != desk.workspace().session().runs().shown()->ownThreshold);
        desk.clickTool("run");
        QVERIFY(desk.waitUntilIdle());
        COMPARE_NEAR(desk.workspace().session().runs().shown()->threshold, before, 1e-6);
        QCOMPARE(desk.text("thresholdNote"), "to find 90%");

        desk.drop(m_folder.copySample("later", {"Shirt"}, 15));
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_7, kCtrl);
        QTRY_VERIFY(desk.text("auditAdvice").contains("Shirt"));
        const QString figures = desk.text("auditFigures");
        VERIFY_HAS(figures, "Missed");
        Desk::answerDialog(
            [&] { desk.click("endAudit"); },
            [](QDialog& dialog) { QTest::keyClick(&dialog, Qt::Key_Y, Qt::AltModifier); });
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.text("auditFigures"), figures);
        VERIFY_HAS(desk.text("auditAdvice"), "The audit that ended on");
    }
};

KINDRED_SUITE(CutWindowTest)

} // namespace kindred::test

#include "cutwindowtest.moc"
