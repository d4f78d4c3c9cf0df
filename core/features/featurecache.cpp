#include "features/featurecache.h"

#include "base/errors.h"

#include <QDir>
#include <QFloat16>
#include <QUuid>
#include <QtEndian>

#include <zlib.h>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kHashSize = 32;
constexpr qsizetype kCheckSize = 4;

QByteArray checkOf(QByteArrayView bytes)
{
    QByteArray check(kCheckSize, 0);
    const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    qToLittleEndian(static_cast<quint32>(crc), check.data());
    return check;
}

} // namespace

FeatureCache::FeatureCache(QString folder, int featureSize)
    : m_folder(std::move(folder)), m_featureSize(featureSize),
      m_recordSize(kHashSize + featureSize * qsizetype{sizeof(qfloat16)} + kCheckSize)
{
    for (const QFileInfo& segment : QDir(m_folder).entryInfoList({u"*.features"_s}, QDir::Files)) {
        indexSegment(segment.filePath());
    }
}

void FeatureCache::indexSegment(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return;
    }
    for (qint64 offset = 0; !file.atEnd() && file.error() == QFile::NoError;
         offset += m_recordSize) {
        if (const QByteArray record = file.read(m_recordSize); isWhole(record)) {
            m_places.insert(record.first(kHashSize), {m_segments.size(), offset});
        }
    }
    m_segments << path;
}

bool FeatureCache::isWhole(const QByteArray& record) const
{
    return record.size() == m_recordSize &&
           record.endsWith(checkOf(QByteArrayView(record).chopped(kCheckSize)));
}

bool FeatureCache::contains(const QByteArray& hash) const
{
    const std::scoped_lock lock(m_mutex);
    return m_places.contains(hash);
}

Result<> FeatureCache::add(const QByteArray& hash, std::span<const float> features)
{
    std::vector<qfloat16> halves(features.size());
    qFloatToFloat16(halves.data(), features.data(), std::ssize(features));
    QByteArray record = hash + QByteArrayView(std::as_bytes(std::span(halves)));
    record += checkOf(record);

    const std::scoped_lock lock(m_mutex);
    if (!m_output.isOpen()) {
        m_output.setFileName(
            u"%1/%2.features"_s.arg(m_folder, QUuid::createUuid().toString(QUuid::Id128)));
        if (!QDir().mkpath(m_folder) ||
            !m_output.open(QIODevice::NewOnly | QIODevice::WriteOnly | QIODevice::Unbuffered)) {
            return fail("Cannot write to the cache folder %1. Set KINDRED_CACHE to another.",
                        m_folder);
        }
        m_segments << m_output.fileName();
    }
    const Place place{m_segments.size() - 1, m_output.pos()};
    if (m_output.write(record) != record.size()) {
        const QString cause = m_output.errorString();
        // Records after a torn one would be out of step, so they go to a new segment.
        m_output.close();
        return fail("Cannot write to the cache folder %1: %2.", m_folder, cause);
    }
    m_places.insert(hash, place);
    return {};
}

Result<Matrix> FeatureCache::read(const QByteArrayList& hashes) const
{
    const std::scoped_lock lock(m_mutex);
    std::vector<std::pair<Place, qsizetype>> wanted;
    wanted.reserve(hashes.size());
    for (qsizetype row = 0; row < hashes.size(); ++row) {
        wanted.emplace_back(m_places.value(hashes[row]), row);
    }
    std::ranges::sort(wanted);

    Matrix features = Matrix::zeros(hashes.size(), m_featureSize);
    QFile file;
    for (const auto& [place, row] : wanted) {
        if (const QString path = m_segments.value(place.segment); path != file.fileName()) {
            file.close();
            file.setFileName(path);
        }
        const bool found =
            (file.isOpen() || file.open(QIODevice::ReadOnly)) && file.seek(place.offset);
        const QByteArray record = found ? file.read(m_recordSize) : QByteArray();
        if (!isWhole(record) || !record.startsWith(hashes[row])) {
            return fail("The cache folder %1 changed while it was in use. Run again to rebuild it.",
                        m_folder);
        }
        qFloatFromFloat16(features.row(row).data(),
                          reinterpret_cast<const qfloat16*>(record.data() + kHashSize),
                          m_featureSize);
    }
    return features;
}

} // namespace kindred
