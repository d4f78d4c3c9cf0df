#pragma once

#include "compute/result.h"

#include <QFile>
#include <QHash>

#include <deque>
#include <memory>
#include <shared_mutex>

namespace kindred {

/// A folder of values of one size, under keys of 32 bytes whose first eight are as good as random.
///
/// Each writer appends to segments of its own, so processes and hosts need no lock. A segment is
/// NAME.records, where a record is its key, its value and a CRC-32 of both, and NAME.keys, with the
/// start of each key. Only the latter are read to open the store. A record is checked when it is
/// first found, and a torn or damaged one is simply absent. Safe on any thread.
class RecordStore {
public:
    static constexpr qsizetype kKeySize = 32;
    static constexpr qsizetype kPrefixSize = 8;
    static constexpr QLatin1StringView kRecordsSuffix{".records"};
    /// This file's time says when the segment was last used.
    static constexpr QLatin1StringView kKeysSuffix{".keys"};

    /// It is empty until `refresh`.
    RecordStore(QString folder, qsizetype valueSize);
    RecordStore(const RecordStore&) = delete;
    RecordStore& operator=(const RecordStore&) = delete;
    ~RecordStore();

    const QString& folder() const { return m_folder; }

    /// Takes in what others have written.
    void refresh();
    /// The value in its mapped file, where it stays for as long as the store does. Null if absent.
    const char* find(QByteArrayView key) const;
    /// The record has left the process when this returns.
    Result<> add(QByteArrayView key, QByteArrayView value);
    /// Fails if a record that was found has since been cut off or written over, and from then on.
    Result<> checkIntact();

private:
    class Segment;

    struct Place {
        qint32 segment = 0;
        qint32 record = 0;
    };

    Result<> startSegment();
    void addPlace(quint64 prefix, Place place);
    /// Null unless the record there is whole and has this key.
    const char* valueAt(Place place, QByteArrayView key) const;

    QString m_folder;
    qsizetype m_recordSize;
    mutable std::shared_mutex m_mutex;
    std::deque<std::unique_ptr<Segment>> m_segments;
    /// By the start of the key. The few that share theirs with an earlier record are kept apart,
    /// since a QMultiHash allocates for every entry.
    QHash<quint64, Place> m_places;
    QMultiHash<quint64, Place> m_laterPlaces;
    /// How many records of each segment are in `m_places`, by its path without the suffix.
    QHash<QString, qint32> m_indexed;
    QFile m_records;
    QFile m_keys;
    /// Where the next record goes.
    Place m_next;
    bool m_damaged = false;
};

} // namespace kindred
