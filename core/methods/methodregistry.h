#pragma once

#include "compute/methods/method.h"

#include <QMap>
#include <QStringList>

#include <memory>

namespace kindred {

/// The learning methods that the plugins in some folders provide.
class MethodRegistry {
public:
    /// Of two methods with one name, the earlier folder's stays.
    explicit MethodRegistry(const QStringList& folders);

    const std::vector<std::shared_ptr<const Method>>& methods() const { return m_methods; }
    /// The plugin that provides a method.
    QString fileOf(const QString& name) const { return m_files.value(name); }
    /// One sentence for each plugin that did not load.
    const QStringList& problems() const { return m_problems; }

    Result<std::shared_ptr<const Method>> find(const QString& name) const;

private:
    Result<> load(const QString& path);
    Result<> add(const std::vector<std::shared_ptr<const Method>>& methods, const QString& path);

    std::vector<std::shared_ptr<const Method>> m_methods;
    QMap<QString, QString> m_files;
    QStringList m_problems;
};

} // namespace kindred
