#include "support/desk.h"
#include "support/files.h"
#include "support/suite.h"

#include "base/words.h"
#include "bench/generatedpool.h"
#include "dataset/scanner.h"
#include "platform/files.h"
#include "ui/charts/chart.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QScopeGuard>
#include <QSemaphore>

namespace kindred::test {

/// The window before a pool has been embedded, and on a large one.
class ScaleWindowTest : public QObject {
    Q_OBJECT

    static constexpr auto kCtrl = Qt::ControlModifier;

    /// A new project, on the small encoder in both tasks.
    static void begin(Desk& desk, const QString& project)
    {
        VERIFY_OK(Project::openOrCreate(project));
        desk.drop(project);
        for (const Task task : {Task::Drift, Task::Find}) {
            VERIFY_OK(desk.workspace().session().setTask(task));
            RunSettings settings = desk.workspace().session().settings();
            settings.encoder.name = tinyEncoder();
            VERIFY_OK(desk.workspace().session().setSettings(settings));
        }
    }

    /// Keeps all further jobs of a lane waiting until the result is destroyed.
    static auto block(Desk& desk, JobRunner::Lane lane)
    {
        const auto gate = std::make_shared<QSemaphore>();
        desk.workspace().project().jobs().start<void>(
            lane,
            [gate](const Job&) {
                gate->acquire();
                return Result<>();
            },
            [](const Result<>&) {});
        return qScopeGuard([gate] { gate->release(); });
    }

    /// Drops the folder, and presses Pause at the first word of what is done.
    static void dropAndPause(Desk& desk, const QString& folder)
    {
        const Pool& pool = desk.workspace().project().pool();
        const QObject once;
        connect(&pool, &Pool::embeddedChanged, &once, [&] {
            if (pool.soFar() && pool.embedding()) {
                QCOMPARE(desk.find<QAbstractButton>("stopWork").text(), "Pause");
                desk.click("stopWork");
            }
        });
        desk.drop(folder);
        QVERIFY(desk.waitUntilIdle());
        VERIFY_HAS(desk.text("status"), "paused");
    }

    /// For a large project with a saved run.
    static void reopenBeforeTheFilesAreChecked(Desk& desk, const Scratch& folder)
    {
        ProjectSession& project = desk.workspace().project();
        const Runs& runs = desk.workspace().session().runs();
        const auto fresh = project.explorer().catalog();
        QCOMPARE(QDir(folder.path("cache/indexes")).entryList(QDir::Files).size(), 1);
        {
            const auto held = block(desk, JobRunner::Lane::Heavy);
            desk.window().open(project.path());
            QTRY_VERIFY_WITH_TIMEOUT(project.explorer().catalog(), 30'000);
            const auto restored = project.explorer().catalog();
            QVERIFY(restored->provisional && !project.pool().soFar());
            QVERIFY(restored->index->points.matrix() == fresh->index->points.matrix() &&
                    restored->index->graph.indices == fresh->index->graph.indices);
            QTRY_VERIFY(!desk.current().isEmpty());
            const ItemId answered = ItemId::of(desk.current());
            Desk::press(Qt::Key_X);
            QTRY_VERIFY_WITH_TIMEOUT(runs.shown()->marks.contains(answered), 30'000);
            QVERIFY(!project.explorer().wholeCatalog());
        }
        QVERIFY(desk.waitUntilIdle());
        QVERIFY(project.explorer().wholeCatalog());
    }

    /// For a large project with a saved run, and a retrained one on show.
    static void goBackAndSaveInTheBackground(Desk& desk, const Scratch& folder)
    {
        const Runs& runs = desk.workspace().session().runs();
        {
            const auto held = block(desk, JobRunner::Lane::Interactive);
            QTest::keyClick(&desk.find("runs"), Qt::Key_End);
            QCOMPARE(runs.shown()->id, 0);
        }
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(runs.shown()->id, 1);

        const QString copy = folder.path("copy.kindred");
        {
            const auto held = block(desk, JobRunner::Lane::Files);
            VERIFY_OK(desk.workspace().saveAs(copy));
            QVERIFY(!QFileInfo::exists(copy));
            desk.gallery().setFocus();
            Desk::press(Qt::Key_X);
        }
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.workspace().project().path(), copy);
        QCOMPARE(Project::open(copy)->labels(TaskId::FirstConcept)->size(), 12);
    }

    /// 2,000 images, of which the first 30 of each class are in a cache of their own.
    struct PartlyEmbedded {
        const Scratch folder;
        const ScopedVariable cache{"KINDRED_CACHE", folder.path("cache")};
        const QString project = folder.path("p.kindred");
        const QString pool = folder.copySample(
            "pool", QDir(installedPath("sample")).entryList(QDir::Dirs | QDir::NoDotAndDotDot),
            200);

        PartlyEmbedded()
        {
            const QStringList all = imagesIn(pool);
            const QStringList first = all.filter(QRegularExpression("/[12]?\\d\\.png$"));
            std::ignore = QTest::qWaitFor([&] { return FileStamp::of(first.last()).settled; });
            FileHashes hashes;
            embedPool(ItemId::ofEach(first), EncoderChoice{tinyEncoder()}, hashes, {}).value();
        }
    };

private Q_SLOTS:
    void aPartialRankingFillsInAfterAPause()
    {
        const PartlyEmbedded given;
        {
            Desk desk;
            begin(desk, given.project);
            dropAndPause(desk, given.pool);
            desk.clickImage(given.pool + "/Trouser/199.png");
            Desk::press(Qt::Key_P);
            QVERIFY(desk.waitUntilIdle());
            Desk::press(Qt::Key_3, kCtrl);
            const Run& run = *desk.workspace().session().runs().shown();
            QCOMPARE_GE(run.images.size(), 300);
            QCOMPARE(run.images.size() + run.pending, 2000);
            QVERIFY(!desk.shown().isEmpty());
            VERIFY_HAS(desk.text("headline"), "Partial ranking of " + countText(run.images.size()));
            VERIFY_FAILS(desk.workspace().session().auditor().draw(50), "partial");
        }
        Desk later;
        later.drop(given.project);
        QVERIFY(later.waitUntilIdle());
        QCOMPARE(later.text("status"), "2,000 images ready");
        QCOMPARE_LT(later.workspace().project().pool().soFar()->embedded.computed, 1700);
        QCOMPARE(later.workspace().session().runs().ranked().size(), 2000);
        QVERIFY(!later.text("headline").contains("Partial"));
    }

    void aRankingFillsInThoughEmbeddingEndsDuringARetrain()
    {
        const PartlyEmbedded given;
        Desk desk;
        begin(desk, given.project);
        dropAndPause(desk, given.pool);
        desk.clickImage(given.pool + "/Trouser/1.png");
        {
            const auto blocked = block(desk, JobRunner::Lane::Interactive);
            Desk::press(Qt::Key_P);
            QTRY_VERIFY(desk.workspace().session().runs().retraining());
            desk.click("resume");
            QTRY_VERIFY(desk.workspace().project().explorer().wholeCatalog());
        }
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.workspace().session().runs().ranked().size(), 2000);
    }

    void whatIsOnScreenOrPickedIsEmbeddedFirst()
    {
        const PartlyEmbedded given;
        Desk desk;
        begin(desk, given.project);
        desk.workspace().scheduler().setRetrains(false);
        {
            const auto blocked = block(desk, JobRunner::Lane::Heavy);
            desk.drop(given.pool);
            QTRY_VERIFY(desk.workspace().project().pool().embedding());
            // The panels have taken their places by the time that there is a picture.
            QTRY_VERIFY(desk.gallery().thumbnails().find(ItemId::of(desk.shown().first())) !=
                        nullptr);
            desk.clickImage(given.pool + "/Coat/150.png");
            Desk::press(Qt::Key_P);
            Desk::press(Qt::Key_End);
            QTRY_VERIFY(desk.gallery().thumbnails().find(ItemId::of(desk.shown().last())) !=
                        nullptr);
            Desk::press(Qt::Key_End);
            desk.gallery().viewport()->repaint();
            QCOMPARE_LE(desk.gallery().rowsInSight().first, desk.shown().size() - 10);
        }
        // The stages before it count bytes of weights, and files checked.
        const auto embedded = [&] {
            const Progress now = desk.workspace().project().jobs().progress().value_or(Progress());
            return now.stage == "Embedding" ? now.done : 0;
        };
        QTRY_VERIFY(embedded() > 500 || desk.workspace().project().pool().embedded());
        Desk::press(Qt::Key_Period, kCtrl);
        QVERIFY(desk.waitUntilIdle());
        // The cache's newest segment has its keys in the order in which they were embedded.
        const QDir features(QDir(given.folder.path("cache/features"))
                                .entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)
                                .first()
                                .filePath());
        const QString newest = features.entryInfoList({"*.records"}, QDir::Files, QDir::Time)
                                   .first()
                                   .completeBaseName();
        const QByteArray early =
            readFile(features.filePath(newest + ".keys"), 1 << 20).value().left(8L * 150);
        for (const QString& path :
             desk.shown().last(10) + QStringList{given.pool + "/Coat/150.png"}) {
            QVERIFY2(
                early.contains(contentHash(readFile(path, 1 << 20).value()).toByteArray().first(8)),
                qPrintable(path));
        }
    }

    void aDriftRunShowsAPartialResultWhileItWaits()
    {
        LONG_FORM_ONLY();
        const PartlyEmbedded given;
        Desk desk;
        begin(desk, given.project);
        Desk::press(Qt::Key_F8);
        dropAndPause(desk, given.pool);
        desk.clickFolder("Trouser", 2);
        QVERIFY(desk.waitUntilIdle());
        {
            const auto blocked = block(desk, JobRunner::Lane::Heavy);
            desk.clickTool("run");
            QTRY_VERIFY(desk.workspace().session().runs().shown() != nullptr);
            VERIFY_HAS(desk.text("headline"), "The verdict may change. Drift found");
        }
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.workspace().session().runs().ranked().size(), 1800);
        QCOMPARE(desk.workspace().session().runs().history().size(), 1);
        QVERIFY(desk.text("headline").startsWith("Drift found"));
    }

    void aLargePoolIsListedInTheBackground()
    {
        constexpr int kSize = 21'000;
        const Scratch folder;
        const ScopedVariable cache("KINDRED_CACHE", folder.path("cache"));
        const GeneratedPool made =
            generatePool(folder.path(), kSize, {resolveEncoder({tinyEncoder()}, {}).value()},
                         folder.path("cache"), {})
                .value();
        Desk desk;
        const QAbstractItemModelTester tester(desk.gallery().model());
        begin(desk, folder.path("p.kindred"));
        desk.drop(made.pool);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.workspace().project().pool().soFar()->embedded.computed, 0);
        QCOMPARE(desk.gallery().images().cells().imageCount(), kSize);
        COMPARE_NEAR(desk.shown().size(), kSize - kSize / 50, 20);

        Desk::press(Qt::Key_End);
        QCOMPARE(desk.current(), desk.shown().last());
        const GalleryView& gallery = desk.gallery();
        QVERIFY(gallery.viewport()->rect().contains(gallery.visualRect(gallery.currentIndex())));
        Desk::press(Qt::Key_Up, Qt::ShiftModifier);
        QCOMPARE(gallery.selectedRows().second - gallery.selectedRows().first, gallery.columns());

        desk.type("nameFilter", "kind001");
        Desk::press(Qt::Key_Return);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(gallery.images().countOf(View::All),
                 pathsOf(desk.workspace().project().pool().images()).filter("kind001").size());
        desk.choose("labelFilter", "Unlabeled");
        QVERIFY(desk.waitUntilIdle());
        const QStringList kind = desk.shown();
        desk.clickImage(kind.first());
        for (int i = 0; i < 10; ++i) {
            Desk::press(Qt::Key_P);
        }
        QVERIFY(desk.waitUntilIdle());
        // The picks have left the view, and the cursor has passed over nothing.
        QCOMPARE(desk.shown(), kind.sliced(10));
        QCOMPARE(desk.current(), kind[10]);

        desk.click("clearFilter");
        Desk::press(Qt::Key_3, kCtrl);
        QVERIFY(desk.shown().isEmpty());
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE_GE(desk.shown().first(10).filter("kind001").size(), 5);
        QCOMPARE(gallery.currentIndex().row(), 0);
        VERIFY_HAS(desk.text("runResult"), "approximate index");
        QTest::keyClick(&desk.find("threshold"), Qt::Key_Right);
        QTest::keyClick(&desk.find("threshold"), Qt::Key_Right);
        QVERIFY(desk.waitUntilIdle());
        const QList<RunSummary> kept = Project::open(folder.path("p.kindred"))->runs().value();
        QCOMPARE(kept.size(), 1);
        QCOMPARE(kept.first().threshold, 0.52);
        desk.clickFolder("0003", 3);
        QVERIFY(desk.waitUntilIdle());
        QCOMPARE(desk.find<Chart>("rocPlot").data().title, "ROC, measured");
        VERIFY_HAS(desk.text("runResult"), "Measured");

        reopenBeforeTheFilesAreChecked(desk, folder);
        goBackAndSaveInTheBackground(desk, folder);
    }
};

KINDRED_SUITE(ScaleWindowTest)

} // namespace kindred::test

#include "scalewindowtest.moc"
