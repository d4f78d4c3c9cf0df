#include "support/files.h"
#include "support/shell.h"
#include "support/suite.h"

#include "base/words.h"
#include "cache/upkeep.h"
#include "features/embedder.h"

#include <QJsonArray>
#include <QSet>

namespace kindred::test {

/// The cache's records and its limit, and the order in which files are embedded.
class CacheTest : public QObject {
    Q_OBJECT

    static QByteArray keyOf(int number)
    {
        return contentHash(QByteArray::number(number)).toByteArray();
    }

    static qint64 bytesRead()
    {
        QFile file("/proc/self/io");
        return file.open(QIODevice::ReadOnly)
                   ? file.readLine().split(' ').value(1).trimmed().toLongLong()
                   : -1;
    }

    /// A segment with one record of 10,000 bytes in all, last used so many days ago.
    static void addSegment(const QString& folder, int daysAgo)
    {
        VERIFY_OK(RecordStore(folder, 9956).add(keyOf(0), QByteArray(9956, 'x')));
        for (const QFileInfo& entry : QDir(folder).entryInfoList(QDir::Files)) {
            QFile file(entry.filePath());
            QVERIFY(file.open(QIODevice::Append));
            QVERIFY(file.setFileTime(QDateTime::currentDateTime().addDays(-daysAgo),
                                     QFile::FileModificationTime));
        }
    }

    static QStringList partsOf(const Scratch& cache)
    {
        QStringList names;
        std::ranges::transform(inspectCache(cache.path()), std::back_inserter(names),
                               &CachePart::name);
        return names;
    }

    static ResolvedEncoder tiny() { return resolveEncoder({tinyEncoder()}, {}).value(); }

private Q_SLOTS:
    void writersSeeEachOtherAndKeepWhatTheyFound()
    {
        const Scratch folder;
        RecordStore first(folder.path(), 2);
        RecordStore second(folder.path(), 2);
        VERIFY_OK(first.add(keyOf(1), "aa"));
        VERIFY_OK(second.add(keyOf(2), "bb"));
        QVERIFY(second.find(keyOf(1)) == nullptr);
        second.refresh();
        const char* early = second.find(keyOf(1));
        // The same first bytes must not pass for the same key.
        const QByteArray twin = keyOf(1).chopped(1) + '!';
        QVERIFY(first.find(twin) == nullptr);
        VERIFY_OK(first.add(twin, "cc"));
        second.refresh();
        QVERIFY(QDir(folder.path()).removeRecursively());
        QCOMPARE(QByteArray(early, 2) + QByteArray(second.find(keyOf(2)), 2), "aabb");
        QCOMPARE(QByteArray(first.find(twin), 2) + QByteArray(first.find(keyOf(1)), 2), "ccaa");
    }

    void aFullSegmentIsFollowedByAnother()
    {
        constexpr qsizetype kSize = 24 << 20;
        const Scratch folder;
        RecordStore writer(folder.path(), kSize);
        for (int i = 0; i < 4; ++i) {
            VERIFY_OK(writer.add(keyOf(i), QByteArray(kSize, static_cast<char>(i))));
        }
        QCOMPARE(QDir(folder.path()).entryList({"*.records"}).size(), 2);
        RecordStore reader(folder.path(), kSize);
        reader.refresh();
        for (int i = 0; i < 4; ++i) {
            QCOMPARE(reader.find(keyOf(i))[kSize - 1], i);
        }
    }

    void unchangedFilesAreNotReadAgain()
    {
        const Scratch folder;
        const auto padded = [&](const QString& name) {
            return folder.read(name).leftJustified(2'000'000);
        };
        folder.copySample("sample", {"Bag"}, 2);
        const QString file = folder.write("image.png", padded("sample/Bag/0.png"));
        QTRY_VERIFY(FileStamp::of(file).settled);
        const ResolvedEncoder encoder = tiny();
        const auto embed = [&] {
            FileHashes hashes(folder.path("cache"));
            return Embedder(encoder, hashes, folder.path("cache"))
                .embed({ItemId::of(file)}, {})
                .value();
        };
        const Embedded first = embed();
        const qint64 before = bytesRead();
        QCOMPARE(embed().files, first.files);
        QCOMPARE_GT(before, 0);
        QCOMPARE_LT(bytesRead() - before, 100'000);

        // As a tool does that keeps a file's date.
        const QDateTime date = QFileInfo(file).lastModified();
        QFile edited(folder.write("image.png", padded("sample/Bag/1.png")));
        QVERIFY(edited.open(QIODevice::Append) &&
                edited.setFileTime(date, QFile::FileModificationTime));
        QCOMPARE(embed().computed, 1);
    }

    void urgentFilesGoFirstAndTheRestAtRandom()
    {
        Items items;
        while (items.size() < 300) {
            items << ItemId::of(QString::number(items.size()));
        }
        Embedded known{QList<EmbeddedFile>(300)};
        known.files[7].hash = contentHash("7");
        Items urgent = ItemId::ofEach({"250", "7", "elsewhere", "3"});
        QList<qsizetype> heard;
        const Job job;
        const EmbedWatcher watcher{{},
                                   [&] { return std::exchange(urgent, {}); },
                                   [&](const Embedded& soFar) {
                                       heard << std::ranges::count_if(
                                           soFar.files, std::not_fn(&EmbeddedFile::isPending));
                                   }};
        EmbedQueue queue(items, known, {}, job, watcher);
        QList<qsizetype> order{*queue.take()};
        urgent = {items[299], items[250]};
        while (const auto next = queue.take()) {
            order << *next;
        }
        QCOMPARE(order.first(3), (QList<qsizetype>{250, 299, 3}));
        QCOMPARE(QSet(order.begin(), order.end()).size(), 299);
        QCOMPARE(order.size(), 299);
        COMPARE_NEAR(std::ranges::count_if(order.first(100), [](qsizetype i) { return i < 150; }),
                     50, 15);
        queue.finish(250, {contentHash("250"), {}}, true);
        queue.publish();
        queue.publish();
        QCOMPARE(heard, (QList<qsizetype>{1, 2}));
    }

    void pruningTakesTheOldestAndOnlyItsOwn()
    {
        const Scratch cache;
        addSegment(cache.path("features/old"), 30);
        addSegment(cache.path("features/used"), 40);
        addSegment(cache.path("features/recent"), 2);
        addSegment(cache.path("hashes"), 5);
        const QStringList others{
            cache.write("features/old/notes.txt", "mine"),
            cache.write("thumbnails/me/cat.jpg", "mine"),
            cache.write("models/a/b/model.safetensors", QByteArray(50'000, 0))};
        RecordStore used(cache.path("features/used"), 9956);
        used.refresh();
        QVERIFY(used.find(keyOf(0)) != nullptr);
        QCOMPARE(limitedBytes(inspectCache(cache.path())), 40'000);

        QCOMPARE(pruneCache(cache.path(), {.bytes = 39'999}).removed, 10'000);
        QCOMPARE(partsOf(cache),
                 (QStringList{"features/recent", "features/used", "hashes", "models"}));
        QCOMPARE(
            pruneCache(cache.path(), {.dropBefore = QDateTime::currentDateTime().addDays(-3)}).left,
            20'000);
        QCOMPARE(trimCache(cache.path(), QDateTime::currentDateTime()), "");
        VERIFY_OK(setCacheLimit(cache.path(), 100));
        VERIFY_HAS(trimCache(cache.path(), QDateTime::currentDateTime()), "10.0 kB that is in use");
        QCOMPARE(partsOf(cache), (QStringList{"features/used", "models"}));
        QCOMPARE(pruneCache(cache.path(), {.bytes = 0}).left, 0);
        QVERIFY(
            std::ranges::all_of(others, [](const QString& path) { return QFile::exists(path); }));
    }

    void sizesAsPeopleTypeThem()
    {
        for (const char* text : {"1.5GB", " 1,5 gb", "1500 MB", "1.5g", "1500000000B"}) {
            QCOMPARE(parseBytes(text), 1'500'000'000);
        }
        QCOMPARE(parseBytes("2 GiB"), 2LL << 30);
        QCOMPARE(parseBytes("0"), 0);
        for (const char* text : {"", "20", "-1GB", "1,500 MB", "GB", "9999999 TB", "5 apples"}) {
            QVERIFY2(!parseBytes(text), text);
        }
    }

    void theCommandShowsLimitsAndPrunes()
    {
        const Shell shell;
        const ScopedVariable cache("KINDRED_CACHE", shell.path("cache"));
        shell.copySample("pool", {"Bag"}, 5);
        const auto embed = [&] {
            return shell.run("embed pool --json --encoder " + tinyEncoder()).json;
        };
        addSegment(shell.path("cache/features/old"), 9);
        QCOMPARE(shell.run("cache --limit 20 --prune").status, 2);
        QCOMPARE(shell.run("cache --limit 5kB --unused-for soon").status, 2);
        QCOMPARE(shell.run("cache --json").json["limit"], 20e9);
        VERIFY_HAS(shell.run("cache --limit 5kB").out,
                   "holds 10.0 kB, with a limit of 5.0 kB. --prune");
        QCOMPARE(embed()["warnings"].toArray(), QJsonArray());
        const QJsonValue features = shell.run("cache --json").json["parts"].toArray().first();
        QCOMPARE(features["name"], "features/" + tiny().cacheKey().text());
        QCOMPARE(features["entries"], 5);
        QVERIFY(!shell.run("cache").out.contains("features/old"));
        QCOMPARE(shell.run("cache --unused-for 1 --json").json["removed_bytes"], 0);
        QCOMPARE(shell.run("cache --unused-for 0 --limit none --json").json["bytes"], 0);
        QCOMPARE(embed()["embedded"], 5);
    }
};

KINDRED_SUITE(CacheTest)

} // namespace kindred::test

#include "cachetest.moc"
