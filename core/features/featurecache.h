#pragma once

#include "compute/matrix.h"
#include "compute/result.h"

#include <QFile>
#include <QHash>
#include <QStringList>

#include <mutex>

namespace kindred {

/// One encoder setting's features on disk, by content hash, in half precision.
///
/// The folder holds segment files of fixed-size records: 32 bytes of hash, the values, and a CRC-32
/// of both. Each writer appends to a segment of its own, so processes need no lock, and a torn or
/// damaged record is simply absent. Safe on any thread.
class FeatureCache {
public:
    /// Reads the index of whatever `folder` holds.
    FeatureCache(QString folder, int featureSize);

    bool contains(const QByteArray& hash) const;
    /// The record has left the process when this returns.
    Result<> add(const QByteArray& hash, std::span<const float> features);
    /// One row for each hash, all of which must be present.
    Result<Matrix> read(const QByteArrayList& hashes) const;

private:
    struct Place {
        qsizetype segment = 0;
        qint64 offset = 0;

        auto operator<=>(const Place&) const = default;
    };

    void indexSegment(const QString& path);
    bool isWhole(const QByteArray& record) const;

    QString m_folder;
    int m_featureSize;
    qsizetype m_recordSize;
    mutable std::mutex m_mutex;
    QStringList m_segments;
    QHash<QByteArray, Place> m_places;
    QFile m_output;
};

} // namespace kindred
