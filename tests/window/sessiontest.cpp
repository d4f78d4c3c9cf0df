#include "support/desk.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/suite.h"

#include "report/exporter.h"
#include "ui/charts/chart.h"

#include <QAbstractItemModelTester>
#include <QDialog>
#include <QListWidget>
#include <QProcess>
#include <QTableWidget>

#include <csignal>

namespace kindred::test {

/// The loop of a labeling session in the real window, from the first pick to the audit.
class SessionTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;
    /// Set for the process that is to be killed.
    static constexpr auto kPoolVariable = "KINDRED_TEST_SESSION_POOL";

    /// Answers the next images as one who looks for coats.
    static void answer(Desk& desk, int count)
    {
        for (int i = 0; i < count; ++i) {
            Desk::press(desk.current().contains("/Coat/") ? Qt::Key_P : Qt::Key_X);
        }
    }

    /// Picks three coats, and goes to the suggestions.
    void start(Desk& desk) const
    {
        desk.drop(m_pool);
        QVERIFY(desk.waitUntilIdle());
        desk.clickImage(m_pool + "/Coat/0.png");
        answer(desk, 3);
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_3, kCtrl);
    }

    QString beside(const QString& name) const { return QFileInfo(m_pool).dir().filePath(name); }

    void wholeSession(Desk& desk) const
    {
        start(desk);
        Desk::chooseFile(Qt::Key_S, kCtrl | Qt::ShiftModifier, beside("session"));
        for (const Qt::Key queue : {Qt::Key_3, Qt::Key_4, Qt::Key_5}) {
            Desk::press(queue, kCtrl);
            answer(desk, 8);
            QVERIFY(desk.waitUntilIdle());
        }
        const Runs& runs = desk.workspace().session().runs();
        Desk::press(Qt::Key_6, kCtrl);
        QCOMPARE(desk.gallery().images().factsAt(0).rank, -1);
        answer(desk, 40);
        QTRY_COMPARE(runs.shown()->marks.size(), 67);
        QTRY_COMPARE(desk.find<Chart>("sweepPlot").data().lines.size(), 2);
        QVERIFY(desk.waitUntilIdle());
        const Prior prior = runs.shown()->prior;
        QVERIFY(prior.source == Prior::Source::Sampled && prior.low < 0.2 && 0.2 < prior.high);
        VERIFY_HAS(desk.text("priorText"), "About ");
        QVERIFY(std::ranges::is_sorted(desk.find<Chart>("sweepPlot").data().lines.first().y));
        audit(desk);
    }

    static void audit(Desk& desk)
    {
        const Runs& runs = desk.workspace().session().runs();
        const QList<float> logits = runs.shown()->logits;
        Desk::press(Qt::Key_7, kCtrl);
        desk.type("auditCount", "60");
        desk.click("draw");
        QCOMPARE(desk.shown().size(), 60);
        VERIFY_HAS(desk.text("inspectorFacts"), "hidden");
        answer(desk, 60);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(runs.shown()->logits, logits);
        QCOMPARE(desk.find<Chart>("rocPlot").data().title, "ROC, measured");
        VERIFY_HAS(desk.text("auditFigures"), "Missed: about");
        VERIFY_HAS(desk.text("auditAdvice"), "would halve the range");
        desk.type("recall", "95");
        desk.click("setRecall");
        QVERIFY(runs.shown()->threshold != 0.5);
        QCOMPARE_GE(
            auditFigures(desk.workspace().session().auditor().images(), runs.shown()->threshold)
                .recall.value,
            0.95);
    }

    /// Writes down the labels that the window shows, and is killed while it retrains.
    void dieWhileLabeling(Desk& desk) const
    {
        Desk::press(Qt::Key_3, kCtrl);
        answer(desk, 6);
        QTRY_VERIFY(desk.workspace().session().runs().retraining());
        answer(desk, 1);
        VERIFY_OK(exportFindings(desk.workspace().session().findings().value(),
                                 {{{Output::LabelList, beside("seen.csv")}}}, {}, {}));
        QCOMPARE(std::raise(SIGKILL), 0);
    }

    Shell m_folder;
    QString m_pool = qEnvironmentVariable(kPoolVariable);

private Q_SLOTS:
    void initTestCase()
    {
        if (m_pool.isEmpty()) {
            m_pool =
                m_folder.copySample("pool", {"Bag", "Coat", "Pullover", "Sneaker", "Trouser"}, 40);
        }
    }

    void aRetrainMovesNothingOnScreen()
    {
        Desk desk;
        const QAbstractItemModelTester tester(desk.gallery().model());
        start(desk);
        VERIFY_HAS(desk.text("caution"), "The picks all come from the folder “Coat”");
        const Prior prior = desk.workspace().session().runs().shown()->prior;
        const QStringList before = desk.shown();
        answer(desk, 8);
        const QRect place = desk.gallery().visualRect(desk.gallery().currentIndex());
        QVERIFY(desk.waitUntilIdle());
        const Run& run = *desk.workspace().session().runs().shown();
        QCOMPARE(run.marks.size(), 11);
        QCOMPARE(desk.shown().first(16), before.first(16));
        QVERIFY(desk.shown() != before && std::ranges::is_permutation(desk.shown(), before));
        QCOMPARE(desk.current(), before[8]);
        QCOMPARE(desk.gallery().visualRect(desk.gallery().currentIndex()), place);
        QVERIFY(run.prior.value != prior.value);
        QCOMPARE(run.training.heldOutRanks.size(), 3);
        QVERIFY(Project::open(desk.workspace().project().path())->runs()->isEmpty());

        Desk::press(Qt::Key_4, kCtrl);
        const auto doubt = [&](const QString& path) {
            return std::abs(desk.workspace().session().runs().scoreAt(
                                desk.workspace().session().runs().rankOf(ItemId::of(path))) -
                            0.5);
        };
        QCOMPARE(desk.shown().size(), 189);
        QVERIFY(std::ranges::is_sorted(desk.shown(), {}, doubt));
    }

    void runsCanBeComparedAndReturnedTo()
    {
        Desk desk;
        start(desk);
        desk.type("prior", "10%");
        desk.clickTool("run");
        QVERIFY(desk.waitUntilIdle());
        const Run first = *desk.workspace().session().runs().shown();
        answer(desk, 6);
        desk.type("prior", "30%");
        QVERIFY(desk.waitUntilIdle());
        Desk::press(Qt::Key_K, kCtrl);
        const auto& table = desk.find<QTableWidget>("comparison");
        QCOMPARE(table.item(0, 0)->text(), "3");
        VERIFY_HAS(table.item(2, 1)->text(), "30%");
        const qsizetype gained = desk.shown().size();
        QTest::keyClick(&desk.find("flips"), Qt::Key_Down);
        QCOMPARE(gained - desk.shown().size(), 60 - 20);

        auto& list = desk.find<QListWidget>("runs");
        QTRY_COMPARE(list.count(), 3);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                          list.visualItemRect(list.item(2)).center());
        Desk::press(Qt::Key_U, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        QVERIFY(desk.workspace().session().book().marks() == first.marks);
        QCOMPARE(desk.find("prior").property("text"), "10%");
        QCOMPARE(desk.workspace().session().runs().shown()->id, first.id);
        Desk::press(Qt::Key_Z, kCtrl);
        QCOMPARE(desk.workspace().session().book().marks().size(), 9);
    }

    void aWholeSessionOutlivesAKill()
    {
        LONG_FORM_ONLY();
        if (qEnvironmentVariableIsSet(kPoolVariable)) {
            Desk desk;
            wholeSession(desk);
            if (!QTest::currentTestFailed()) {
                dieWhileLabeling(desk);
            }
            return;
        }
        const ScopedVariable pool(kPoolVariable, m_pool);
        QProcess analyst;
        analyst.start(QCoreApplication::applicationFilePath(),
                      {"SessionTest", "aWholeSessionOutlivesAKill"});
        const Shell::Outcome killed = Shell::finish(analyst);
        QVERIFY2(killed.status == -1 && analyst.exitCode() == SIGKILL, qPrintable(killed.out));

        const QByteArray seen = m_folder.read("seen.csv");
        QCOMPARE_GT(seen.count('\n'), 130);
        QCOMPARE(m_folder.run("export session.kindred --labels labels.csv").status, 0);
        QCOMPARE(m_folder.read("labels.csv"), seen);
        for (const char* source :
             {"browsing", "suggested", "unsure", "diverse", "sample", "audit"}) {
            VERIFY_HAS(seen, source);
        }
        Desk later;
        later.drop(m_folder.path("session.kindred"));
        QVERIFY(later.waitUntilIdle());
        QCOMPARE(later.workspace().session().book().labels().size(), seen.count('\n') - 1);
        Desk::press(Qt::Key_7, kCtrl);
        QCOMPARE(later.text("auditProgress"), "60 of 60 answered.");
        VERIFY_HAS(later.text("auditFigures"), "Missed");
        const GalleryView& gallery = later.gallery();
        QTRY_VERIFY(
            gallery.viewport()->rect().intersects(gallery.visualRect(gallery.currentIndex())));

        later.exportTo("Report", m_folder.path("window.html"));
        QCOMPARE(m_folder.run("export session.kindred --report command.html").status, 0);
        const QString missed = later.text("auditFigures").section('\n', 0, 0).section(": ", 1);
        VERIFY_HAS(m_folder.read("window.html"), missed + " more were missed");
        VERIFY_HAS(m_folder.read("command.html"), missed + " more were missed");

        QCOMPARE(later.workspace().session().request().picks.size() + seen.count(",1,audit"),
                 seen.count(",1,"));
        Desk::answerDialog(
            [&] { later.click("endAudit"); },
            [](QDialog& dialog) { QTest::keyClick(&dialog, Qt::Key_Y, Qt::AltModifier); });
        QVERIFY(later.waitUntilIdle());
        QCOMPARE(later.workspace().session().runs().shown()->pickCount, seen.count(",1,"));
    }
};

KINDRED_SUITE(SessionTest)

} // namespace kindred::test

#include "sessiontest.moc"
