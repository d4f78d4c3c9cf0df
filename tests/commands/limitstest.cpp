#include "support/shell.h"
#include "support/suite.h"

#include "dataset/scanner.h"

#include <QtEndian>

#include <zlib.h>

namespace kindred::test {

/// Input past a limit is refused in 2 GB of address space, with its size and the limit.
class LimitsTest : public QObject {
    Q_OBJECT

    /// The sanitizers reserve terabytes.
    QString capped(const QString& line) const
    {
        const ScopedVariable cache("KINDRED_CACHE", m_shell.path("cache"));
        // Each thread has its own stack and heap.
        const ScopedVariable threads("OMP_NUM_THREADS", "2");
        const QString cap = qEnvironmentVariableIsSet("ASAN_OPTIONS") ? "" : "ulimit -v 1953125; ";
        const auto outcome = m_shell.start("bash", {"-c", cap + "kindred " + line});
        return outcome.status <= 1 ? outcome.err : "crashed";
    }

    void writeSparse(const QString& name, const QByteArray& start, qint64 size) const
    {
        QFile::resize(m_shell.write(name, start), size);
    }

    template <typename T>
    static QByteArray bytesOf(T value)
    {
        return QByteArrayView(std::as_bytes(std::span(&value, 1))).toByteArray();
    }

    /// The sample's first image, with a header that claims 60,000 pixels each way.
    QByteArray hugePng() const
    {
        QByteArray png = m_shell.read("pool/Bag/0.png");
        png.replace(16, 8, bytesOf(qToBigEndian(60'000)).repeated(2));
        const auto check = static_cast<quint32>(
            crc32(0, reinterpret_cast<const Bytef*>(png.constData()) + 12, 17));
        return png.replace(29, 4, bytesOf(qToBigEndian(check)));
    }

    Shell m_shell;

private Q_SLOTS:
    void initTestCase() { m_shell.copySample("pool", {"Bag"}, 3); }

    void pixelsAndBytesOfAnImage()
    {
        m_shell.write("big/a.png", hugePng());
        writeSparse("big/b.png", hugePng(), 900 << 20);
        writeSparse("big/c.pgm", "P5 60000 60000 255\n", 100);
        const QByteArray bmp =
            "BM" + QByteArray(12, 0) + bytesOf(40) + bytesOf(60'000) + bytesOf(-60'000);
        writeSparse("big/d.bmp", bmp, 100);
        writeSparse("big/f.bmp", bmp, 900 << 20);
        writeSparse("big/e.jpg", "", 5LL << 30);
        const QString said = capped("embed big --encoder tiny");
        VERIFY_HAS(said, "its 3,600,000,000 pixels are over the limit of 500,000,000");
        m_shell.write("big/sound.png", m_shell.read("pool/Bag/0.png"));
        const QStringList lines = capped("embed big --encoder tiny").split('\n');
        QCOMPARE(lines.filter("Skipped").size(), 6);
        QCOMPARE(lines.filter(": its 3,600,000,000 pixels").size(), 5);
        VERIFY_HAS(lines.filter("e.jpg").join(""),
                   "its 5,368,709,120 bytes are over the limit of 1,073,741,824 (1 GiB)");
    }

    void aList()
    {
        writeSparse("list.txt", "Bag/0.png\n", 3LL << 30);
        VERIFY_HAS(capped("find pool --positives list.txt"),
                   "its 3,221,225,472 bytes are over the limit of 268,435,456 (256 MiB)");
    }

    void aModelsHeader()
    {
        m_shell.write("encoder/config.json", m_shell.read("tiny/config.json"));
        writeSparse("encoder/model.safetensors", bytesOf(3LL << 30), 50LL << 30);
        const QString refusal = "its 3,221,225,472 bytes are over the limit of 16,777,216 (16 MiB)";
        VERIFY_HAS(capped("embed pool --encoder encoder"), refusal);
        m_shell.write("encoder/model.json", R"({"format_version": 1, "threshold": 0.5})");
        VERIFY_HAS(capped("score encoder pool"), refusal);
        writeSparse("encoder/model.json", "{", 3LL << 30);
        VERIFY_HAS(capped("score encoder pool"), refusal);
    }

    void depthAndNumberOfFiles()
    {
        m_shell.write("deep" + QString("/d").repeated(100) + "/in.png", "x");
        m_shell.write("deep" + QString("/d").repeated(101) + "/out.png", "x");
        const Scan scan = scanFolder(m_shell.path("deep"), {}).value();
        QCOMPARE(scan.images.size(), 1);
        VERIFY_HAS(scan.passedOver.warning(), "it lies 101 folders deep, over the limit of 100");

        VERIFY_OK(scanFolder(m_shell.path("pool"), {}, {}, {.most = 3}));
        VERIFY_FAILS(scanFolder(m_shell.path("pool"), {}, {}, {.most = 2}),
                     "at least 3 images, which is over the limit of 2");
        VERIFY_OK(scanFolder(m_shell.path("pool"), {}, {}, {.count = 2, .most = 2}));
    }
};

KINDRED_SUITE(LimitsTest)

} // namespace kindred::test

#include "limitstest.moc"
