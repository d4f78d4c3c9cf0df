#pragma once

#include "dataset/item.h"

#include <QStringList>

#include <map>
#include <set>

namespace kindred {

/// A sample of files that depends neither on the order in which they come nor on where their folder
/// is mounted. Each ending has a sample of its own, so that a few TIFFs among many JPEGs are seen.
class FileSample {
public:
    FileSample() = default;
    explicit FileSample(const Items& items);

    void add(const QString& path);
    /// In an order that is as good as random.
    QStringList paths() const;

    /// How many files it was drawn from.
    qint64 total() const { return m_total; }

private:
    using Drawn = std::set<std::pair<std::size_t, QString>>;

    std::map<QString, Drawn, std::less<>> m_byEnding;
    qint64 m_total = 0;
};

} // namespace kindred
