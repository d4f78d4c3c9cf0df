#include "bench/generatedpool.h"

#include "base/errors.h"
#include "dataset/filehashes.h"
#include "features/featurecache.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <QBuffer>
#include <QImage>

#include <deque>
#include <random>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kKinds = 200;
constexpr qsizetype kWantedKinds = 4;
constexpr qsizetype kFilesInFolder = 1000;
constexpr qsizetype kNoiseRows = 4096;

/// Draws rows whose variance falls from one column to the next, as it does along real main axes.
class FeatureMaker {
public:
    explicit FeatureMaker(int size)
        : m_table(Matrix::zeros(kKinds + 1 + kNoiseRows, size)), m_row(size)
    {
        std::normal_distribution<float> normal;
        for (std::size_t i = 0; i < m_table.values.size(); ++i) {
            m_table.values[i] = normal(m_random) / std::sqrt(static_cast<float>(i % size + 10));
        }
    }

    std::span<const float> next(qsizetype kind, bool shifted, bool nearCopy)
    {
        if (nearCopy) {
            addNoise(0.05F);
            return m_row;
        }
        std::ranges::fill(m_row, 0);
        add(kind, 0.6F);
        add(kind / kWantedKinds * kWantedKinds, 0.3F);
        add(kKinds, shifted ? 0.15F : 0);
        // Fresh normal numbers for a million rows would take minutes.
        for (int i = 0; i < 9; ++i) {
            addNoise(1.0F / 3);
        }
        return m_row;
    }

private:
    void add(qsizetype row, float weight)
    {
        std::ranges::transform(m_row, m_table.row(row), m_row.begin(),
                               [weight](float sum, float value) { return sum + weight * value; });
    }

    void addNoise(float weight)
    {
        add(kKinds + 1 + m_random() % kNoiseRows, m_random() % 2 == 0 ? weight : -weight);
    }

    std::mt19937 m_random{1};
    Matrix m_table;
    std::vector<float> m_row;
};

QByteArray pictureOf(qsizetype kind)
{
    // It is too small for patches, which would have to be embedded.
    QImage image(88, 88, QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const auto hue = static_cast<int>(kind / kWantedKinds * 137 + x / 3) % 360;
            image.setPixelColor(x, y, QColor::fromHsv(hue, 90 + y, 230 - (x + y) / 4));
        }
    }
    QBuffer buffer;
    image.save(&buffer, "JPEG");
    return buffer.data();
}

Result<> writeNew(const QString& path, const QByteArray& bytes)
{
    // QSaveFile would wait for the disk a million times.
    QFile file(path);
    return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.flush()
               ? Result<>()
               : fail("Cannot write %1: %2.", path, file.errorString());
}

} // namespace

bool GeneratedPool::isWanted(ItemId item)
{
    return item.path().section("-kind"_L1, -1).first(3).toInt() < kWantedKinds;
}

bool GeneratedPool::isShifted(ItemId item)
{
    return item.path().endsWith("-shifted.jpg"_L1);
}

Result<GeneratedPool> generatePool(const QString& folder, qsizetype size,
                                   const std::vector<ResolvedEncoder>& encoders,
                                   const QString& cacheRoot, const Job& job)
{
    GeneratedPool made{joinPath(folder, u"pool"_s), joinPath(folder, u"reference"_s)};
    const QString receipt = joinPath(folder, u"complete"_s);
    if (QFile::exists(receipt)) {
        return made;
    }
    QByteArrayList pictures;
    while (pictures.size() < kKinds) {
        pictures << pictureOf(pictures.size());
    }
    std::deque<std::pair<FeatureCache, FeatureMaker>> caches;
    for (const ResolvedEncoder& encoder : encoders) {
        caches.emplace_back(FeatureCache(cacheRoot + u"/features/"_s + encoder.cacheKey().text(),
                                         encoder.featureSize()),
                            FeatureMaker(encoder.featureSize()));
    }
    std::mt19937 random(size);
    qsizetype kind = 0;
    bool shifted = false;
    const qsizetype all = size + size / 10;
    for (qsizetype i = 0; i < all; ++i) {
        const bool nearCopy = i % 50 == 49;
        kind = nearCopy ? kind : random() % kKinds;
        shifted = i < size && (nearCopy ? shifted : random() % 4 == 0);
        const QString parent = u"%1/%2"_s.arg(i < size ? made.pool : made.reference,
                                              QString::asprintf("%04lld", i / kFilesInFolder));
        if (i % kFilesInFolder == 0 || i == size) {
            job.report({u"Generating files and features"_s, i, all});
            QDir().mkpath(parent);
        }
        // A decoder passes over what follows the picture.
        const QByteArray bytes = pictures[kind] + QByteArray::number(i);
        auto written = writeNew(parent + QString::asprintf("/%07lld-kind%03lld%s.jpg", i, kind,
                                                           shifted ? "-shifted" : ""),
                                bytes);
        const ContentHash hash = contentHash(bytes);
        for (auto& one : caches) {
            written = written.and_then(
                [&] { return one.first.add(hash, one.second.next(kind, shifted, nearCopy)); });
        }
        if (!written || job.stop.stop_requested()) {
            return written ? stopped() : passOn(written);
        }
    }
    return writeFile(receipt, {}).transform([&] { return made; });
}

} // namespace kindred
