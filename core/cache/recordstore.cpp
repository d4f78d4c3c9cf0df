#include "cache/recordstore.h"

#include "base/checksum.h"
#include "base/errors.h"
#include "platform/files.h"
#include "platform/filestamp.h"
#include "platform/mappedfile.h"

#include <QDir>
#include <QFileInfo>
#include <QUuid>
#include <QtEndian>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <ranges>

namespace kindred {
namespace {

constexpr qsizetype kCheckSize = 4;
/// The cache is pruned by whole segments.
constexpr qsizetype kSegmentBytes = 64 << 20;

std::unexpected<Error> cannotWrite(const QString& folder, const QString& cause)
{
    return fail("Cannot write to the cache folder %1: %2. What is done is kept. Mend that or set "
                "KINDRED_CACHE to another folder, and go on.",
                folder, cause);
}

auto versionOf(const FileStamp& file)
{
    return std::pair(file.size, file.changed);
}

quint64 prefixOf(const char* key)
{
    return qFromLittleEndian<quint64>(key);
}

} // namespace

/// Room for so many records of a file, which is mapped when the first is wanted.
class RecordStore::Segment {
public:
    Segment(QString stem, qsizetype records, qsizetype recordSize)
        : m_stem(std::move(stem)), m_recordSize(recordSize), m_checked(records)
    {
    }

    const QString& stem() const { return m_stem; }
    qsizetype capacity() const { return std::ssize(m_checked); }

    bool mapped()
    {
        std::call_once(m_mapped, &Segment::map, this);
        return m_file->data() != nullptr;
    }

    /// Null unless it is whole.
    const char* record(qsizetype index)
    {
        if (!mapped()) {
            return nullptr;
        }
        if (!m_checked[index] && matchesItsCheck(index)) {
            m_checked[index] = true;
        }
        return m_checked[index] ? startOf(index) : nullptr;
    }

    /// Whether the records that were handed out are still whole. A file that has been removed or
    /// replaced stays as it was in its mapping.
    bool intact()
    {
        const FileStamp now = m_file ? FileStamp::of(m_stem + kRecordsSuffix) : FileStamp();
        if (now.inode == 0 || now.inode != m_status.inode ||
            versionOf(now) == versionOf(m_status)) {
            return true;
        }
        m_status = now;
        return std::ranges::all_of(
            std::views::iota(qsizetype{0}, capacity()), [&](qsizetype index) {
                return !m_checked[index] ||
                       ((index + 1) * m_recordSize <= now.size && matchesItsCheck(index));
            });
    }

private:
    const char* startOf(qsizetype index) const { return m_file->data() + index * m_recordSize; }

    bool matchesItsCheck(qsizetype index) const
    {
        const qsizetype size = m_recordSize - kCheckSize;
        return crcOf({startOf(index), size}) == qFromLittleEndian<quint32>(startOf(index) + size);
    }

    void map()
    {
        m_status = m_file.emplace(m_stem + kRecordsSuffix, capacity() * m_recordSize).stamp();
        touchFile(m_stem + kKeysSuffix);
    }

    QString m_stem;
    qsizetype m_recordSize;
    std::vector<std::atomic<bool>> m_checked;
    std::once_flag m_mapped;
    std::optional<MappedFile> m_file;
    /// The state of the file when it was mapped or last found intact.
    FileStamp m_status;
};

RecordStore::RecordStore(QString folder, qsizetype valueSize)
    : m_folder(std::move(folder)), m_recordSize(kKeySize + valueSize + kCheckSize)
{
}

RecordStore::~RecordStore() = default;

void RecordStore::refresh()
{
    const std::scoped_lock lock(m_mutex);
    const QFileInfoList files = QDir(m_folder).entryInfoList({u'*' + kRecordsSuffix}, QDir::Files);
    if (m_places.isEmpty()) {
        qint64 count = 0;
        for (const QFileInfo& file : files) {
            count += std::min(file.size(), kSegmentBytes) / m_recordSize;
        }
        m_places.reserve(count);
    }
    for (const QFileInfo& records : files) {
        const QString stem = records.filePath().chopped(kRecordsSuffix.size());
        const qint64 whole = std::min(records.size(), kSegmentBytes + m_recordSize) / m_recordSize;
        qint32& indexed = m_indexed[stem];
        QFile keys(stem + kKeysSuffix);
        if (whole <= indexed || !keys.open(QIODevice::ReadOnly) ||
            !keys.seek(indexed * kPrefixSize)) {
            continue;
        }
        const QByteArray prefixes = keys.read((whole - indexed) * kPrefixSize);
        if (prefixes.size() < kPrefixSize) {
            continue;
        }
        // A segment that has grown is mapped again, so that what was found before stays in place.
        const auto segment = static_cast<qint32>(m_segments.size());
        m_segments.push_back(std::make_unique<Segment>(stem, whole, m_recordSize));
        for (qsizetype at = 0; at + kPrefixSize <= prefixes.size(); at += kPrefixSize) {
            addPlace(prefixOf(prefixes.data() + at), {segment, indexed++});
        }
    }
}

const char* RecordStore::find(QByteArrayView key) const
{
    if (key.size() != kKeySize) {
        return nullptr;
    }
    const std::shared_lock lock(m_mutex);
    const quint64 prefix = prefixOf(key.data());
    const auto [first, end] = m_laterPlaces.equal_range(prefix);
    for (auto later = first; later != end; ++later) {
        if (const char* value = valueAt(*later, key)) {
            return value;
        }
    }
    const auto place = m_places.constFind(prefix);
    return place == m_places.cend() ? nullptr : valueAt(*place, key);
}

void RecordStore::addPlace(quint64 prefix, Place place)
{
    if (!m_places.tryInsert(prefix, place).inserted) {
        m_laterPlaces.insert(prefix, place);
    }
}

const char* RecordStore::valueAt(Place place, QByteArrayView key) const
{
    const char* record = m_segments[place.segment]->record(place.record);
    return record != nullptr && QByteArrayView(record, kKeySize) == key ? record + kKeySize
                                                                        : nullptr;
}

Result<> RecordStore::checkIntact()
{
    const std::scoped_lock lock(m_mutex);
    m_damaged = m_damaged || !std::ranges::all_of(m_segments, &Segment::intact);
    return m_damaged ? fail("A file in the cache folder %1 was cut or written over while it was in "
                            "use, so the result is dropped. Start again, and the cache is rebuilt.",
                            m_folder)
                     : Result<>();
}

Result<> RecordStore::startSegment()
{
    const QString stem = QDir(m_folder).filePath(QUuid::createUuid().toString(QUuid::Id128));
    const auto create = [&](QFile& file, QLatin1StringView suffix) {
        file.close();
        file.setFileName(stem + suffix);
        return file.open(QIODevice::NewOnly | QIODevice::WriteOnly | QIODevice::Unbuffered);
    };
    m_keys.close();
    if (const auto made = makeFolder(m_folder); !made) {
        return cannotWrite(m_folder, messageOf(made.error()));
    }
    if (!create(m_records, kRecordsSuffix) || !create(m_keys, kKeysSuffix)) {
        return cannotWrite(m_folder, (m_records.isOpen() ? m_keys : m_records).errorString());
    }
    m_next = {static_cast<qint32>(m_segments.size()), 0};
    m_segments.push_back(
        std::make_unique<Segment>(stem, kSegmentBytes / m_recordSize + 1, m_recordSize));
    // Then what this process writes stays within its reach, even if another prunes the file.
    m_segments.back()->mapped();
    return {};
}

Result<> RecordStore::add(QByteArrayView key, QByteArrayView value)
{
    QByteArray record = key.toByteArray().append(value);
    const quint32 check = crcOf(record);
    record.resize(m_recordSize);
    qToLittleEndian(check, record.data() + m_recordSize - kCheckSize);

    const std::scoped_lock lock(m_mutex);
    if (!m_keys.isOpen() || m_next.record == m_segments[m_next.segment]->capacity()) {
        TRY(startSegment());
    }
    if (m_records.write(record) != m_recordSize ||
        m_keys.write(key.data(), kPrefixSize) != kPrefixSize) {
        const QString cause =
            (m_records.error() == QFile::NoError ? m_keys : m_records).errorString();
        // Records after a torn one would be out of step, so they go to a new segment.
        m_keys.close();
        return cannotWrite(m_folder, cause);
    }
    addPlace(prefixOf(key.data()), m_next);
    m_indexed[m_segments[m_next.segment]->stem()] = ++m_next.record;
    return {};
}

} // namespace kindred
