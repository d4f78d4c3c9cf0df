#include "support/desk.h"
#include "support/shell.h"
#include "support/suite.h"

#include "ui/charts/chart.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QDialog>
#include <QLabel>
#include <QMenu>

namespace kindred::test {

/// Exporting from the window, and applying saved models in it.
class ExportWindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    static const Run& shownRun(Desk& desk) { return *desk.workspace().session().runs().shown(); }

    /// Returns what the dialog last said.
    QString apply(Desk& desk, const QString& model, const QString& folder,
                  bool bySubfolder = false) const
    {
        QString remark;
        Desk::answerDialog(
            [&] { QTest::keyClick(&desk.window(), Qt::Key_M, kCtrl); },
            [&](QDialog& dialog) {
                Desk::typeInto(dialog, "applyModel", m_shell.path(model));
                Desk::typeInto(dialog, "applyFolder", m_shell.path(folder));
                if (bySubfolder) {
                    QTest::keyClick(dialog.findChild<QWidget*>("bySubfolder"), Qt::Key_Space);
                }
                QTest::keyClick(dialog.findChild<QWidget*>("applyFolder"), Qt::Key_Return);
                remark = dialog.findChild<QLabel*>("applyRemark")->text();
                dialog.close();
            });
        desk.waitUntilIdle();
        return remark;
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase()
    {
        m_shell.copySample("pool", {"Bag", "Sneaker", "Trouser"}, 12);
        m_shell.writeMixed("ref", 0, 100);
        m_shell.writeMixed("first/day", 100, 50);
        m_shell.writeMixed("first/night", 150, 30, 0.3);
        m_shell.writeMixed("weeks/week 9", 180, 60);
        m_shell.writeMixed("weeks/week 10", 240, 30);
        m_shell.writeMixed("weeks/week 10", 270, 30, 0.3);
        m_shell.writeMixed("later", 300, 60, 0.3);
    }

    void aSessionIsExportedAndItsModelApplied()
    {
        Desk desk;
        desk.drop(m_shell.path("pool"));
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(m_shell.path("pool/Bag/0.png"));
        for (int i = 0; i < 4; ++i) {
            Desk::press(Qt::Key_P);
        }
        desk.clickImage(m_shell.path("pool/Trouser/0.png"));
        Desk::press(Qt::Key_X);
        QVERIFY(desk.waitUntilIdle());

        desk.exportTo("Scores", m_shell.path("window.csv"));
        desk.exportTo("Model", m_shell.path("bags"));
        desk.exportTo("Report", m_shell.path("report"), [](QDialog& dialog) {
            Desk::typeInto(dialog, "exportNote", "<b>For Monday");
        });
        QCOMPARE(desk.workspace().session().runs().history().size(), 1);
        const auto report = m_shell.readWith("read_report.py", {"report.html"});
        VERIFY_HAS(report.json["blockquote"].toString(), "<b>For Monday");
        VERIFY_HAS(report.json["p"].toString(), "likely between");
        QCOMPARE(m_shell.start("sh", {"-c", report.json["code"].toString()}).status, 0);
        QCOMPARE(m_shell.read("scores.csv"), m_shell.read("window.csv"));

        desk.clickImage(m_shell.path("pool/Bag/1.png"));
        desk.clickImage(m_shell.path("pool/Sneaker/1.png"), kCtrl);
        desk.exportTo("Copies", m_shell.path("two"), [](QDialog& dialog) {
            QTest::keyClick(dialog.findChild<QWidget*>("exportImages"), Qt::Key_End);
        });
        QCOMPARE(m_shell.table("two/files.csv").size(), 3);
        QCOMPARE(m_shell.read("two/wanted/1.png"), m_shell.read("pool/Bag/1.png"));
        QCOMPARE(m_shell.read("two/unwanted/1-2.png"), m_shell.read("pool/Sneaker/1.png"));

        QString refusal;
        desk.exportTo("Model", m_shell.path("ref"), [&](QDialog& dialog) {
            QTest::keyClick(dialog.findChild<QWidget*>("exportTarget"), Qt::Key_Return);
            refusal = dialog.findChild<QLabel*>("exportRemark")->text();
            QTest::keyClick(&dialog, Qt::Key_Escape);
        });
        VERIFY_HAS(refusal, "not an earlier export");

        m_shell.copySample("new", {"Bag", "Sneaker"}, 16);
        VERIFY_HAS(apply(desk, "ref", "new"), "no model.json");
        apply(desk, "bags", "new");
        QCOMPARE(desk.workspace().session().siblings()->last().name, "bags");
        QCOMPARE(desk.shown().size(), 32);
        QCOMPARE_GE(desk.shown().first(12).filter("new/Bag/").size(), 11);
        // A label corrects the saved model's result, and does not replace it.
        Desk::press(Qt::Key_P);
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("runResult"), "saved model “bags” scored 32 images");

        Desk::press(Qt::Key_7, kCtrl);
        desk.click("draw");
        for (int i = 0; i < 20; ++i) {
            Desk::press(desk.current().contains("/Bag/") ? Qt::Key_P : Qt::Key_X);
        }
        QVERIFY(!desk.workspace().session().findings()->audit.empty());
        apply(desk, "bags", "pool");
        QVERIFY(desk.workspace().session().findings()->audit.empty());

        // The pool has no copy of this one, with which it could be folded.
        Desk::press(Qt::Key_1, kCtrl);
        desk.clickImage(m_shell.path("new/Sneaker/15.png"));
        Desk::press(Qt::Key_U);
        desk.clickImage(m_shell.path("new/Sneaker/15.png"));
        desk.exportTo("Copies", m_shell.path("two"), [](QDialog& dialog) {
            QTest::keyClick(dialog.findChild<QWidget*>("exportImages"), Qt::Key_End);
        });
        QCOMPARE(m_shell.table("two/files.csv").last(),
                 (QStringList{"unscored/15.png", m_shell.path("new/Sneaker/15.png"), "", "", ""}));
    }

    void aDriftModelsBatchesArePlottedAndKept()
    {
        QCOMPARE(m_shell.run("drift first --reference ref --model watch").status, 0);
        Desk desk;
        apply(desk, "watch", "weeks", true);
        VERIFY_HAS(desk.text("headline"), "week 10: Drift found");
        apply(desk, "watch", "later");
        apply(desk, "watch", "later");
        auto& plot = desk.find<Chart>("batchPlot");
        const auto points = plot.data().points;
        QCOMPARE(points.size(), 3);
        QCOMPARE(points[0].name + ": " + points[0].series, "week 9: no drift");
        QVERIFY(points[1].low < 50 && points[1].high > 50 && points[2].value > 90);

        QTest::qWait(50);
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.pointAt(2));
        QCOMPARE(shownRun(desk).poolFolder, m_shell.path("weeks/week 10"));
        COMPARE_NEAR(desk.shown().size(), 30, 5);
        Desk::press(Qt::Key_5, kCtrl);

        QTimer::singleShot(0,
                           [] { QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_S); });
        Desk::answerDialog(
            [&] {
                QContextMenuEvent click(QContextMenuEvent::Mouse, {9, 9},
                                        plot.mapToGlobal(QPoint(9, 9)));
                QApplication::sendEvent(&plot, &click);
            },
            [&](QDialog& dialog) { Desk::enterFile(dialog, m_shell.path("batches.svg")); });
        VERIFY_HAS(m_shell.read("batches.svg"), "week 10");

        Desk later;
        later.drop(desk.workspace().project().path());
        QVERIFY(later.waitUntilIdle());
        QCOMPARE(later.find<Chart>("batchPlot").data().points.value(1).value, points[1].value);

        m_shell.write("watch/model.safetensors", "cut");
        apply(later, "watch", "later");
        VERIFY_HAS(later.text("banner"), "model.safetensors is damaged");
    }
};

KINDRED_SUITE(ExportWindowTest)

} // namespace kindred::test

#include "exportwindowtest.moc"
